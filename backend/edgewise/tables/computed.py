"""Variables that are computed from others: naming each identity, and finding which member is its result."""

import re
from dataclasses import replace

import numpy as np

from edgewise.problems import Notice
from edgewise.tables.column_names import words
from edgewise.tables.columns import Columns
from edgewise.tables.cuts import find_cuts
from edgewise.tables.description import TableNotice
from edgewise.tables.identities import Identity, find_identities
from edgewise.tables.preparation import VariableInfo
from edgewise.tables.questions import question
from edgewise.tables.spec import Combined
from edgewise.tables.table import Floats
from edgewise.tables.variables import Measured
from edgewise.wording import listing

MOST_TOLD = 12
MOST_OFFERED = 5
OF_ONE = ("cut", "transform")
"""The kinds whose second member is taken to be computed from the first."""
WHOLES = {"total", "tot", "sum", "all", "overall", "mean", "avg", "average"}
DIFFERENCES = {"diff", "difference", "change", "delta", "gain", "loss", "net", "profit", "margin", "gap"}
RATIOS = {"ratio", "rate", "per", "pct", "percent", "share", "prop", "proportion", "density", "bmi", "index"}


def with_parts(
    variables: list[Measured],
    n_rows: int,
    columns: Columns,
    notices: list[Notice],
    questions: list[TableNotice],
) -> list[Measured]:
    """Give each computed variable its parts. The data cannot say which member of an identity that is."""
    infos = {each.info.source: each.info for each in variables}
    for source, info in infos.items():
        if parts := tuple(part for part in columns.parts(source) if part in infos):
            infos[source] = info.model_copy(update={"parts": parts, "declared": True})
    for place, identity in enumerate(_identities(variables, n_rows)):
        members = [infos[variables[member].info.source] for member in identity.members]
        sources = {each.source for each in members}
        if any(sources.intersection(columns.parts(source)) for source in sources):
            continue
        whole, is_open = _result(identity, members, columns)
        if whole is not None:
            parts = tuple(each.source for each in members if each is not members[whole])
            infos[members[whole].source] = members[whole].model_copy(
                update={"parts": parts, "declared": not is_open}
            )
        if place >= MOST_TOLD:
            continue
        if is_open and (asked := _question(identity, members, whole, columns, list(infos.values()))):
            questions.append(asked)
        else:
            notices.append(Notice("identity", _statement(identity, members, whole)))
    return [replace(each, info=infos[each.info.source]) for each in variables]


def _identities(variables: list[Measured], n_rows: int) -> list[Identity]:
    """Their members are places in `variables`."""
    numbers = {
        at: values for at, each in enumerate(variables) if (values := _numbers(each, n_rows)) is not None
    }
    levels = {at: each.values[:n_rows] for at, each in enumerate(variables) if each.info.levels}
    cuts, places = list(find_cuts(numbers, levels)), list(numbers)
    others = (
        replace(each, members=tuple(places[member] for member in each.members))
        for each in find_identities(list(numbers.values()))
    )
    known = {each.members for each in cuts}
    return [*(_by_name(each, variables) for each in others if each.members not in known), *cuts]


def _by_name(identity: Identity, variables: list[Measured]) -> Identity:
    """A transform may stand before its number, but then its name tells, as `lwage` does beside `wage`."""
    first, second, *_ = (variables[member].info.name.casefold() for member in identity.members)
    is_turned = identity.kind == "transform" and second in first
    return replace(identity, members=identity.members[::-1]) if is_turned else identity


def _numbers(variable: Measured, n_rows: int) -> Floats | None:
    info, values = variable.info, variable.values[:n_rows]
    if info.numbers:
        return np.append(info.numbers, np.nan)[np.nan_to_num(values, nan=-1).astype(np.int64)]
    return values if info.type == "continuous" or len(info.levels) == 2 else None


def _alone_on_its_side(identity: Identity) -> int | None:
    signs = np.sign(identity.weights)
    return next((place for place, sign in enumerate(signs) if np.count_nonzero(signs == sign) == 1), None)


def _result(identity: Identity, members: list[VariableInfo], columns: Columns) -> tuple[int | None, bool]:
    """Give the member that is computed from the others, if one is, and whether the user has yet to say."""
    said = {place: columns.change(each.source).computed for place, each in enumerate(members) if not each.lag}
    for place, is_computed in said.items():
        if is_computed and not members[place].parts and place in _possible_results(identity):
            return place, False
    is_open = said.get(1, False) is None if identity.kind in OF_ONE else None in said.values()
    return (_likely_result(identity, members), True) if is_open else (None, False)


def _possible_results(identity: Identity) -> range:
    if identity.kind in OF_ONE:
        return range(1, 2)
    return range(0 if identity.kind == "function" else len(identity.members))


def _likely_result(identity: Identity, members: list[VariableInfo]) -> int | None:
    """The one whose name says so, else a total that stands after its parts. A remainder looks like a part."""
    if identity.kind in OF_ONE:
        number, derived = members
        return None if derived.parts or derived.lag or derived.source in number.parts else 1
    if identity.kind == "function" or (total := _alone_on_its_side(identity)) is None:
        return None
    inverses = DIFFERENCES if identity.kind == "sum" else RATIOS
    named = [
        place
        for place, each in enumerate(members)
        if (WHOLES if place == total else inverses).intersection(words(each.name))
    ]
    is_plain_total = total == len(members) - 1 and np.allclose(
        identity.weights[:-1], identity.weights[0], 0.01
    )
    if named[1:] or not (named or is_plain_total):
        return None
    whole = named[0] if named else total
    is_circular = any(members[whole].source in each.parts for each in members)
    return None if is_circular or members[whole].parts or members[whole].lag else whole


def _are_dummies(identity: Identity, members: list[VariableInfo]) -> bool:
    is_sum_of_one = identity.kind == "sum" and np.allclose(identity.weights, identity.constant)
    return is_sum_of_one and all(len(each.levels) == 2 and not each.lag for each in members)


def _statement(identity: Identity, members: list[VariableInfo], whole: int | None) -> str:
    names = [each.name for each in members]
    if identity.kind == "function":
        return "{1} follows exactly from {0}. If one was computed from the other, keep only one.".format(
            *names
        )
    if identity.kind == "transform":
        return "{1} follows exactly from {0}.".format(*names)
    if identity.kind == "cut":
        return "The levels of {1} are ranges of {0}.".format(*names)
    if _are_dummies(identity, members):
        return f"{listing(names)} are a full set of dummies: each row has exactly one of them."
    whole = _alone_on_its_side(identity) if whole is None else whole
    if whole is None:
        return f"{listing(names)} determine each other exactly, so the data cannot say which affects which."
    weights = -np.array(identity.weights) / identity.weights[whole]
    constant = identity.constant / identity.weights[whole]
    others = [(weight, names[place]) for place, weight in enumerate(weights) if place != whole]
    terms = sorted(others, key=lambda term: term[0] < 0)
    if identity.kind == "sum":
        sides = [f"{'+-'[int(w < 0)]} {f'{abs(w):.3g} × '.removeprefix('1 × ')}{name}" for w, name in terms]
        sides += [f"{'+-'[constant < 0]} {abs(constant):.4g}"] if constant else []
    else:
        sides = [f"{'×/'[int(w < 0)]} {name}{f'^{abs(w):.3g}'.removesuffix('^1')}" for w, name in terms]
        sides += [f"× {np.exp(constant):.3g}"] if abs(constant) > 0.01 else []
    return f"{names[whole]} = {' '.join(sides).lstrip('+× ')} in every row."


def _question(
    identity: Identity,
    members: list[VariableInfo],
    whole: int | None,
    columns: Columns,
    chosen: list[VariableInfo],
) -> TableNotice | None:
    stated, sources = _statement(identity, members, whole), [each.source for each in members if not each.lag]

    def computed(result: str | None) -> dict[str, object]:
        unsaid = [source for source in sources if columns.change(source).computed is None]
        return {
            "columns": {source: {"computed": bool(result)} for source in ([result] if result else unsaid)}
        }

    if _are_dummies(identity, members):
        answers = {"Keep them apart": computed(None), "Join them": _joined(sources, columns, chosen)}
        return question(
            "dummies", f"{stated} Are they one variable? For now they stay apart.", sources, answers
        )
    if identity.kind in OF_ONE and whole is not None:
        number, derived = members
        message = (
            f"{stated} Was it computed from {number.name}? For now it was, so it cannot affect {number.name}."
        )
        answers = {"Yes": computed(derived.source), "No": {"columns": {derived.source: {"computed": False}}}}
        return question("identity", message, sources, answers)
    if identity.kind in ("function", *OF_ONE) or _alone_on_its_side(identity) is None:
        return None
    likely = [] if whole is None else [members[whole].source]
    offered = sources if len(sources) <= MOST_OFFERED else [members[_alone_on_its_side(identity) or 0].source]
    answers = {
        "None, or not sure" if source is None else columns.name(source): computed(source)
        for source in (*likely, *([] if likely else [None]), *offered, None)
    }
    assumed = f"{columns.name(likely[0])} is, so it cannot affect them" if likely else "that is left open"
    message = f"{stated} Which was computed from the others? For now {assumed}."
    return question("identity", message, sources, answers)


def _joined(sources: list[str], columns: Columns, chosen: list[VariableInfo]) -> dict[str, object]:
    """Dummies such as region_north and region_south give their variable its name."""
    names = list(map(columns.name, sources))
    stems = {re.sub(r"[\W_]*[^\W\d_]*\d*$", "", name) for name in names}
    name = stems.pop() if len(stems) == 1 else ""
    if len(name) < 2 or name in map(columns.name, columns.described):
        name = " or ".join(names)[:100].strip()
    derived = (*columns.spec.derived, Combined(name=name, kind="one_of", columns=tuple(sources)))
    return {
        "derived": [each.model_dump(mode="json") for each in derived],
        "variables": [*(each.source for each in chosen if not each.lag and each.source not in sources), name],
    }
