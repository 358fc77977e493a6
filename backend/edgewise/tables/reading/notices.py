"""What was decided or noticed about the columns, in words, each with a way to overrule it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable

from edgewise.tables.description import SET_ASIDE_REASONS
from edgewise.tables.reading.raw import Source
from edgewise.tables.reading.suspects import spell_suspects
from edgewise.tables.reading.typed import TypedColumn
from edgewise.wording import counted, listing

# A wide table with the same flaw in every column must not bury the other notices.
MOST_OF_A_KIND = 30
UNDER_LIMIT = {
    "half": "half the limit",
    "root_2": "the limit / √2",
    "limit": "the limit",
    "zero": "0",
    "missing": "missing",
}


def tell_of_columns(columns: list[TypedColumn], place: Callable[[int], str], source: Source) -> None:
    _tell_markers(columns, source)
    _tell_spellings(columns, source)
    _tell_units(columns, source)
    _tell_limits(columns, source)
    strayed = [each for each in columns if each.findings.strays]
    for each in strayed[:MOST_OF_A_KIND]:
        _tell_strays(each, place, source)
    if names := [each.column.name for each in strayed[MOST_OF_A_KIND:]]:
        source.notice(
            "stray_cells",
            f"Stray words were also read as missing in {listing(names)}.",
            kind="doubt",
            columns=names,
        )
    for each in columns:
        _tell_doubts(each, source)
    for reason, words in SET_ASIDE_REASONS.items():
        if names := [each.column.name for each in columns if each.column.set_aside == reason != "time"]:
            source.notice(
                reason, f"Left out of the default variables, {words}: {listing(names)}.", columns=names
            )


def _tell_markers(columns: list[TypedColumn], source: Source) -> None:
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for each in columns:
        for marker, count in each.findings.markers.items():
            if marker and count:
                counts[marker][each.column.name] = count
    for marker, by_column in counts.items():
        keep = {"not_missing": {name: [marker] for name in by_column}}
        source.notice(
            "missing_marker",
            f"“{marker}” was read as missing: {counted(sum(by_column.values()), 'cell')} in {listing(by_column)}.",
            columns=list(by_column),
            choices=[{"label": "It is a value", "options": keep}],
        )
    if names := [each.column.name for each in columns if each.findings.na_kept]:
        source.notice(
            "na_kept",
            f"“NA” was kept as a category in {listing(names)}, where the file writes it like the other levels.",
            columns=names,
            choices=[{"label": "It means missing", "options": {"missing": {name: ["NA"] for name in names}}}],
        )


def _tell_spellings(columns: list[TypedColumn], source: Source) -> None:
    if names := [each.column.name for each in columns if each.findings.decimal_comma]:
        source.notice(
            "decimal_comma", f"Numbers were read with a decimal comma in {listing(names)}.", columns=names
        )
    if guessed := {
        each.column.name: each.findings.guessed_number for each in columns if each.findings.guessed_number
    }:
        name, text = next(iter(guessed.items()))
        taken, other = ("point", ",") if source.reading.decimal == "." else ("comma", ".")
        source.notice(
            "ambiguous_numbers",
            f"Does “{text}” in {name} have decimals or thousands? Nothing in the file says. "
            f"For now {listing(guessed)} {'are' if len(guessed) > 1 else 'is'} read with a decimal {taken}.",
            kind="question",
            columns=list(guessed),
            choices=[
                {"label": f"Decimal {'comma' if mark == ',' else 'point'}", "options": {"decimal": mark}}
                for mark in (source.reading.decimal, other)
            ],
        )
    if dates := {each.column.name: each.findings.open_date for each in columns if each.findings.open_date}:
        name, text = next(iter(dates.items()))
        source.notice(
            "ambiguous_dates",
            f"Does “{text}” in {name} have the day or the month first? Every date fits both ways, so it is "
            "text until you say which.",
            kind="question",
            columns=list(dates),
            choices=[
                {"label": "Day first", "options": {"day_first": True}},
                {"label": "Month first", "options": {"day_first": False}},
            ],
        )
    if stamps := {each.column.name: each.findings.stamp for each in columns if each.findings.stamp}:
        names = list(stamps)
        source.notice(
            "time_stamps",
            f"The numbers in {listing(names)} were read as times, such as {stamps[names[0]]}.",
            columns=names,
            choices=[{"label": "They are numbers", "options": {"read_as": dict.fromkeys(names, "number")}}],
        )


def _tell_units(columns: list[TypedColumn], source: Source) -> None:
    if units := {each.column.name: each.findings.unit for each in columns if each.findings.unit}:
        which = listing(f"{unit} in {name}" for name, unit in units.items())
        source.notice(
            "units_in_cells",
            f"Numbers were read without the unit that follows them: {which}.",
            columns=list(units),
            choices=[{"label": "They are categories", "options": {"read_as": dict.fromkeys(units, "text")}}],
        )
    for each in [each for each in columns if each.findings.rival_units][:MOST_OF_A_KIND]:
        source.notice(
            "mixed_units",
            f"{each.column.name} mixes the units {listing(each.findings.rival_units)}, so those cells were not "
            "read as numbers. Convert them to one unit, and upload the file again.",
            kind="doubt",
        )


def _tell_limits(columns: list[TypedColumn], source: Source) -> None:
    def cells(tallies: dict[str, Counter[str]]) -> str:
        return listing(
            f"{counted(tally.total(), 'cell')} such as “{tally.most_common(1)[0][0]}” in {name}"
            for name, tally in tallies.items()
        )

    rule = source.options.under_limit
    if under := {
        each.column.name: each.findings.under_limit for each in columns if each.findings.under_limit
    }:
        source.notice(
            "under_limit",
            f"Values under a limit of detection were read as {UNDER_LIMIT[rule]}: {cells(under)}.",
            kind="doubt" if rule == "half" else "decision",
            columns=list(under),
            choices=[
                {"label": f"Read as {words}", "options": {"under_limit": other}}
                for other, words in UNDER_LIMIT.items()
                if other != rule
            ],
        )
    if over := {each.column.name: each.findings.over_limit for each in columns if each.findings.over_limit}:
        source.notice(
            "over_limit",
            f"Values over a limit were read as the limit: {cells(over)}.",
            kind="doubt",
            columns=list(over),
            choices=[{"label": "They are categories", "options": {"read_as": dict.fromkeys(over, "text")}}],
        )


def _tell_strays(each: TypedColumn, place: Callable[[int], str], source: Source) -> None:
    name, findings = each.column.name, each.findings
    shown = [f"“{text[:40]}” on {place(row)}" for row, text in findings.strays[:3]]
    if findings.n_strays > len(shown):
        shown.append(f"{findings.n_strays - len(shown):,} more")
    source.notice(
        "stray_cells",
        f"Column {name} holds {'times' if each.cells.is_time else 'numbers'}, but also "
        f"{listing(shown)}: read as missing.",
        kind="doubt",
        columns=[name],
        choices=[{"label": f"Read {name} as categories", "options": {"read_as": {name: "text"}}}],
    )


def _tell_doubts(each: TypedColumn, source: Source) -> None:
    name = each.column.name
    if each.suspects:
        source.notice(
            "suspect_values",
            f"{name} is {spell_suspects(each.suspects, each.cells.values)}, far from its other values. "
            "If that stands for no measurement, declare it missing.",
            kind="doubt",
            columns=[name],
            choices=[{"label": "Declare it missing", "columns": {name: {"missing": each.suspects}}}],
        )
    alike: dict[str, list[str]] = defaultdict(list)
    for _, level in sorted(zip(each.column.histogram, each.column.levels, strict=False), reverse=True):
        alike[re.sub(r"[\s_]|\.$", "", unicodedata.normalize("NFKC", level).casefold())].append(level)
    if merge := {variant: usual for usual, *variants in alike.values() for variant in variants}:
        pairs = listing(f"“{variant}” beside “{usual}”" for variant, usual in merge.items())
        source.notice(
            "similar_levels",
            f"{name} has levels that differ only in spelling: {pairs}. They count as different.",
            kind="doubt",
            columns=[name],
            choices=[{"label": "Merge them", "columns": {name: {"merge": merge}}}],
        )
