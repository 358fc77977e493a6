"""Which columns become variables: those asked for or else the usable ones, with a reason for each that does not."""

from edgewise.problems import Invalid, Notice
from edgewise.tables.columns import Columns
from edgewise.tables.description import SET_ASIDE_REASONS
from edgewise.tables.rows.groups import is_identifier
from edgewise.tables.spec import DataSpec
from edgewise.tables.usable import find_flaws
from edgewise.tables.variables import Measured
from edgewise.wording import listing


def chosen_sources(
    columns: Columns, group_by: tuple[str, ...], max_variables: int, notices: list[Notice]
) -> list[str]:
    spec = columns.spec
    # Giving a column a type overrules what reading made of it.
    aside = {
        name: column.set_aside
        for name, column in columns.described.items()
        if column.set_aside and not columns.change(name).type
    }
    if spec.variables is None:
        roles = {source for source in group_by if is_identifier(columns, source)}
        roles |= {columns.source(spec.time_column)} if spec.time_column else set()
        roles |= {columns.source(spec.weights)} if spec.weights else set()
        roles |= {derived.name for derived in spec.derived if not columns.parts(derived.name)}
        sources = [name for name in columns.described if name not in aside and name not in roles]
        for reason, words in SET_ASIDE_REASONS.items():
            if names := [name for name in aside if aside[name] == reason != "time" and name not in roles]:
                notices.append(Notice(reason, f"Left out of the variables, {words}: {listing(names)}."))
    else:
        sources = [columns.source(name) for name in spec.variables]
        if len(set(sources)) < len(sources):
            twice = next(name for name in sources if sources.count(name) > 1)
            raise Invalid("repeated_variable", f"{columns.name(twice)} is chosen twice. List it once.")
        for reason, words in SET_ASIDE_REASONS.items():
            if names := [columns.name(name) for name in sources if aside.get(name) == reason]:
                way = {
                    "time": "Derive a year, month or hour instead.",
                    "identifier": "Drop them, or give one a type if it is a measurement.",
                }.get(reason, "Drop them.")
                raise Invalid(
                    "unusable_column",
                    f"These cannot be variables, {words}: {listing(names)}. {way}",
                    columns=names,
                )
    if (count := len(sources) + len(spec.lags)) > max_variables:
        raise Invalid(
            "too_many_variables",
            f"A session can have {max_variables} variables, and these are {count:,}. Choose fewer.",
        )
    if not count:
        causes = "".join(f" {notice.message}" for notice in notices)
        raise Invalid(
            "too_few_variables",
            f"A graph needs at least two variables. Choose them among the columns.{causes}",
        )
    return sources


def without_flaws(
    variables: list[Measured], n_rows: int, spec: DataSpec, notices: list[Notice]
) -> list[Measured]:
    names = [variable.info.name for variable in variables]
    if twice := [name for place, name in enumerate(names) if name in names[:place]]:
        raise Invalid(
            "repeated_variable", f"Two variables would be called {twice[0]}. Remove a lag or rename a column."
        )
    flaws = find_flaws(variables, n_rows)
    dropped = [flaw.columns[0] for flaw in flaws]
    causes = "; ".join(flaw.words for flaw in flaws[:8]) + ("; and more" if flaws[8:] else "")
    if flaws and spec.variables is not None:
        raise Invalid(
            flaws[0].code, f"{causes}. Drop {listing(dropped)} from the variables.", columns=dropped
        )
    notices += [Notice(flaw.code, f"{flaw.words}, so it is left out of the variables.") for flaw in flaws]
    if len(variables) - len(dropped) < 2:
        usable = listing(name for name in names if name not in dropped) or "none"
        said = "".join(
            f" {notice.message}" for notice in notices[:8] if notice.code not in ("time_series", "groups")
        )
        raise Invalid(
            "too_few_variables", f"A graph needs at least two variables, and has {usable}. Choose more.{said}"
        )
    return [variable for variable in variables if variable.info.name not in dropped]


def detection_limit_notices(sources: list[str], columns: Columns) -> list[Notice]:
    """How values beyond a limit of detection were read shapes every number, so a session and its report say it too."""
    return [
        Notice(notice.code, notice.message)
        for notice in columns.table.description.notices
        if notice.code in ("under_limit", "over_limit") and set(notice.columns).intersection(sources)
    ]
