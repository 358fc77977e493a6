"""The guided experiment on real tables whose variables have an evident order in time. The orders are model-labelled.

The expert says that the earlier of two variables affects the later one, and is unsure of those that tie.
"""

from edgewise.causal.graph import Graph
from edgewise.causal.loop import Answer
from edgewise.experiments.guided_realism import public_frame, read_as_csv
from edgewise.experiments.runner import Row
from edgewise.study.loop.answering import AnswerRequest, give_answer
from edgewise.study.loop.asking import question_for

ORDERS = {
    ("causaldata", "nhefs_complete"): "sex race age; education; smokeyrs exercise active wt71; qsmk; wt82_71",
    ("causaldata", "close_college"): "black; nearc4; educ; exper smsa south married; lwage",
    ("survival", "rotterdam"): "age; meno; size grade nodes pgr; hormon chemo; recur; death",
    ("ISLR", "Auto"): "year; cylinders; displacement; horsepower weight; mpg acceleration",
    ("openintro", "babies"): "age height; parity weight smoke; gestation; bwt",
    ("wooldridge", "fertil2"): "age; educ; evermarr urban electric tv; ceb; children",
    ("wooldridge", "k401ksubs"): "age male; marr; fsize inc; e401k; pira nettfa",
    ("DAAG", "ais"): "sex; ht; sport; lbm ssf hg; wt; bmi",
    ("AER", "CASchools"): "income english; lunch calworks; expenditure; read math",
}


def in_time(package: str, item: str) -> list[Row]:
    """She answers single pairs until she is advised to stop."""
    tiers = ORDERS[package, item].split(";")
    tier = {name: number for number, names in enumerate(tiers) for name in names.split()}
    study = read_as_csv(public_frame(package, item)[list(tier)]).study("guided")
    caller, said = study.caller(0), []
    while (question := question_for(study.memory.snapshot, caller.id)) and not question.stop_advised:
        x, y = sorted((question.x, question.y), key=tier.__getitem__)
        answer: Answer = "x_causes_y" if tier[x] < tier[y] else "unsure"
        with study.memory.changing(caller=caller) as draft:
            give_answer(draft, AnswerRequest(x=x, y=y, answer=answer))
        said += [(x, y)] * (answer != "unsure")
    graph = Graph.of(tier, ((edge.source, edge.target) for edge in study.proposal().edges))
    return [
        {
            "part": "in time",
            "table": f"{package}::{item}",
            "directions_given": len(said),
            "reversed": sum(bool(graph.path(y, x)) for x, y in said),
            "edges": len(graph.edges),
            "back_in_time": sum(tier[x] > tier[y] for x, y in graph.edges),
        }
    ]
