"""Scripts that carry the analysis on in R or Python, from the graph and the session's rows as a CSV file."""

import json
import keyword
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from edgewise.causal.dependence import Errors
from edgewise.causal.hidden_causes import with_hidden_nodes
from edgewise.causal.sample import Variable
from edgewise.formats import dagitty
from edgewise.formats.drawing import Drawing, Written
from edgewise.formats.lavaan import identifier
from edgewise.formats.renaming import renaming_notices, stand_ins
from edgewise.formats.spreadsheet import as_text
from edgewise.formats.templating import render

TIME = ".time"
"""Like a lag's name, it begins with a dot, as no variable's does in a script."""


class ScriptedContrast(NamedTuple):
    """A weighted sum of the mean outcomes at these levels of the exposure."""

    label: str
    levels: list[int]
    weights: list[float]


class ScriptedSubgroup(NamedTuple):
    """The rows whose modifier is from `low` to `high`. For a modifier with levels, both are one level's index."""

    label: str
    low: float
    high: float
    contrasts: list[ScriptedContrast]


class ScriptedStage(NamedTuple):
    """The rows that have the variables `lacking` are weighted to match all in `predictors` and their `products`."""

    lacking: list[str]
    predictors: list[str]
    products: list[list[str]]


@dataclass(frozen=True)
class ScriptedEffect:
    """The estimand, and the kind of method that the session used for it. Levels are indices.

    `smooth` are the covariates that can bear a spline, and `modifiers` those that the effect may vary with.
    `products` are those that an instrumental or front-door estimate allowed for, and `stages` weight for gaps.
    `periods` says that a panel's groups may share shocks. `lagged`, `trended` and `fixed_groups` say that the step
    before, the time and the clusters are held fixed.
    `subgroups` are those of the modifier `by` in which the session has an estimate.
    """

    kind: str
    exposure: str
    outcome: str
    adjusted: list[str]
    further: list[str]
    method: str
    target: str
    level: int | None
    reference: int | None
    contrasts: list[ScriptedContrast]
    errors: Errors
    grouped: bool
    periods: bool
    lagged: bool
    trended: bool
    fixed_groups: bool
    whole_groups: bool
    weighted: bool
    curved: list[str]
    smooth: list[str]
    modifiers: list[str]
    products: list[list[str]]
    stages: list[ScriptedStage]
    by: str | None
    subgroups: list[ScriptedSubgroup]

    @property
    def lags(self) -> dict[str, str]:
        """The name of each variable's previous value."""
        names = (self.outcome, self.exposure, *self.adjusted, *self.further) if self.lagged else ()
        return {name: f".previous_{name}" for name in names}

    @property
    def held(self) -> list[str]:
        return [*self.adjusted, *[TIME] * self.trended, *self.lags.values()]

    @property
    def splines(self) -> list[str]:
        return [*self.curved, *(lag for name, lag in self.lags.items() if name in self.curved)]

    def renamed(self, names: Mapping[str, str]) -> "ScriptedEffect":
        def new(old: Sequence[str]) -> list[str]:
            return [names.get(each, each) for each in old]

        lists = ("adjusted", "further", "curved", "smooth", "modifiers")
        changes: dict[str, Any] = {field: new(getattr(self, field)) for field in lists}
        changes["products"] = list(map(new, self.products))
        changes["stages"] = [
            ScriptedStage(new(lacking), new(predictors), list(map(new, products)))
            for lacking, predictors, products in self.stages
        ]
        exposure, outcome = new((self.exposure, self.outcome))
        return replace(
            self, exposure=exposure, outcome=outcome, by=self.by and names.get(self.by, self.by), **changes
        )


def write_r(drawing: Drawing, variables: Sequence[Variable], effect: ScriptedEffect | str | None) -> Written:
    """`effect` is the one to estimate, or the reason why the chosen one cannot be."""
    renamed = stand_ins(drawing.graph.nodes, lambda name: dagitty.spelling(identifier(name)))
    drawing, columns = drawing.renamed(renamed), _columns(variables, renamed)

    def number(name: str) -> str:
        numbers = columns[name].numbers
        return f"c({', '.join(map(repr, numbers))})[rows${name}]" if numbers else f"as.numeric(rows${name})"

    text = render(
        "script.R",
        drawing=drawing,
        model=dagitty.write(drawing),
        vector=lambda texts: f"c({', '.join(map(_literal, texts))})",
        number=number,
        **_shared(columns, effect, renamed),
    )
    return Written(text, renamed, renaming_notices(renamed, "An R formula"))


def write_python(
    drawing: Drawing, variables: Sequence[Variable], effect: ScriptedEffect | str | None
) -> Written:
    """`effect` is the one to estimate, or the reason why the chosen one cannot be."""
    renamed = stand_ins(drawing.graph.nodes, _python_identifier)
    drawing, columns = drawing.renamed(renamed), _columns(variables, renamed)

    def number(name: str) -> str:
        column = columns[name]
        if column.type == "continuous":
            return f'rows["{name}"].to_numpy()'
        numbers = list(column.numbers or range(len(column.levels)))
        return f'np.append({numbers}, np.nan)[rows["{name}"].cat.codes]'

    text = render(
        "script.py",
        drawing=drawing,
        dag=with_hidden_nodes(drawing.graph),
        vector=lambda texts: f"[{', '.join(map(_literal, texts))}]",
        number=number,
        **_shared(columns, effect, renamed),
    )
    return Written(text, renamed, renaming_notices(renamed, "DoWhy"))


def _python_identifier(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else identifier(name)


def _columns(variables: Iterable[Variable], renamed: Mapping[str, str]) -> dict[str, Variable]:
    """Each variable under its name in the script, with its header and levels as the CSV file spells them."""
    return {
        renamed.get(each.name, each.name): replace(
            each, name=as_text(each.name), levels=tuple(map(as_text, each.levels))
        )
        for each in variables
    }


def _shared(
    columns: dict[str, Variable], effect: ScriptedEffect | str | None, renamed: Mapping[str, str]
) -> dict[str, object]:
    return {
        "columns": columns,
        "literal": _literal,
        "levels": lambda name, places: ", ".join(_literal(columns[name].levels[at]) for at in places),
        "effect": effect.renamed(renamed) if isinstance(effect, ScriptedEffect) else None,
        "refusal": effect if isinstance(effect, str) else None,
    }


def _literal(text: str) -> str:
    """JSON's strings are R's and Python's too."""
    return json.dumps(text, ensure_ascii=False)
