"""The report: what a reader needs to judge the graph, gathered as the member may see it."""

from importlib.metadata import PackageNotFoundError, version
from platform import python_version

from edgewise.causal.graph import Edge
from edgewise.causal.independence import Association
from edgewise.formats import write_graph
from edgewise.formats.figures.scene import Colours
from edgewise.formats.report import render_report
from edgewise.problems import Invalid
from edgewise.services.data.datasets import dataset_row
from edgewise.services.estimation.adjustment_check import doubts_about
from edgewise.services.estimation.coefficients import coefficients_in
from edgewise.services.estimation.effects import EstimateQuery, effect_in
from edgewise.services.estimation.estimands import chosen_ends
from edgewise.services.estimation.identification import SetsQuery, identification_in
from edgewise.services.evidence.final_checks import final_checks
from edgewise.services.evidence.fit import diagnosis, independence_list
from edgewise.services.exchange.drawings import FigureOptions, drawing_of
from edgewise.services.exchange.edge_records import story_of
from edgewise.services.exchange.figures import figure_of
from edgewise.services.session.members import Member
from edgewise.services.session.session_view import view_of
from edgewise.services.session.workspace import Workspace
from edgewise.services.starts.candidates import list_candidates
from edgewise.store.schema import now
from edgewise.tables.filters import in_words

LISTED_SETS = 10
LISTED_UNEXPLAINED = 50
MOST_LABELLED_EDGES = 40
_PACKAGES = ("edgewise", "numpy", "scipy", "causal-learn", "lingam")


def write_report(workspace: Workspace, member: Member, colours: Colours) -> str:
    graph, has_data = workspace.graph, workspace.has_data
    labelled = has_data and len(graph.edges) <= MOST_LABELLED_EDGES
    options = {"graph": FigureOptions(colours=colours, labels="standardised" if labelled else "none")}
    if has_data:
        options["trajectory"] = FigureOptions(colours=colours, figure="trajectory")
        options["matrix"] = FigureOptions(colours=colours, figure="matrix")
    return render_report(
        {name: figure_of(workspace, member, each) for name, each in options.items()},
        session=view_of(workspace, member),
        knowledge=workspace.knowledge,
        story=story_of(workspace, member),
        labelled=labelled,
        data=_about_data(workspace, member) if has_data else None,
        effect=_about_effect(workspace) if all(chosen_ends(workspace)) else None,
        dagitty=write_graph(drawing_of(workspace), "dagitty").text,
        written_by=member.account.username,
        written_at=now(),
        versions={name: _version(name) for name in _PACKAGES} | {"Python": python_version()},
    )


def _about_data(workspace: Workspace, member: Member) -> dict[str, object]:
    lab, associations = workspace.lab, workspace.critic.associations(workspace.graph)
    with lab.db.reading() as tx:
        dataset = dataset_row(tx, workspace.state.dataset_id or "")
    unexplained = associations.is_implied & associations.meeting(workspace.thresholds)
    measured = (edge for edge in workspace.graph.edges if not workspace.graph.latent.intersection(edge))
    support: dict[Edge, Association] = {
        edge: associations.at(associations.position(*edge)) for edge in measured
    }
    return {
        "filename": dataset.filename,
        "file_rows": dataset.n_rows,
        "filters": list(map(in_words, workspace.state.data.filters)),
        "diagnosis": diagnosis(lab, member),
        "tests": independence_list(associations, 0),
        "n_unexplained": int(unexplained.sum()),
        "unexplained": [
            (associations.at(at), associations.holm_p[at])
            for at in associations.strongest_first(unexplained, LISTED_UNEXPLAINED)
        ],
        "support": support,
        "thresholds": workspace.thresholds,
        "coefficients": {(edge.source, edge.target): edge for edge in coefficients_in(workspace)},
        "final": final_checks(lab, member),
        "algorithms": list(dict.fromkeys(start.label for start in list_candidates(lab, member).starts)),
    }


def _about_effect(workspace: Workspace) -> dict[str, object]:
    query = SetsQuery(limit=LISTED_SETS)
    found = identification_in(workspace, query)
    about: dict[str, object] = {"found": found, "estimate": None, "refusal": None, "doubts": None}
    if found.optimal is not None:
        about["doubts"] = doubts_about(workspace, query.estimand(workspace), found.optimal)
        try:
            about["estimate"] = effect_in(workspace, EstimateQuery()) if workspace.has_data else None
        except Invalid as refusal:
            about["refusal"] = refusal.detail
    return about


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "(from source)"
