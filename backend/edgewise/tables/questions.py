"""What a table cannot tell by itself, and the user is asked before a session starts."""

from collections.abc import Iterable, Iterator, Mapping

from edgewise.tables.columns import Columns
from edgewise.tables.description import Choice, TableNotice


def question(
    code: str, message: str, columns: Iterable[str], answers: Mapping[str, dict[str, object]]
) -> TableNotice:
    """Make a question, which is open until the specification answers it.

    Parameters
    ----------
    message
        Asks, and ends by saying what is assumed meanwhile.
    answers
        Each answer's label, with the fields of a specification that give it. The first is the one assumed.
    """
    choices = [Choice(label=label, data=data) for label, data in answers.items()]
    return TableNotice(code=code, message=message, kind="question", columns=list(columns), choices=choices)


def column_questions(sources: list[str], columns: Columns) -> list[TableNotice]:
    """What reading could not tell of the chosen columns, and the specification leaves open."""
    return [*_of_missing_codes(sources, columns), *_of_whole_numbers(sources, columns)]


def _of_missing_codes(sources: list[str], columns: Columns) -> Iterator[TableNotice]:
    """Either guess would spoil every number if it were wrong. The parts of a derived column count too."""
    used = {*sources, *(part for source in sources for part in columns.parts(source))}
    for notice in columns.table.description.notices:
        if notice.code != "suspect_values" or (source := notice.columns[0]) not in used:
            continue
        change, suspects = columns.change(source), (notice.choices[0].columns or {})[source].missing
        if unsettled := [value for value in suspects if value not in (*change.missing, *change.not_missing)]:
            found = notice.message.removeprefix(source).partition(" If that")[0]
            yield question(
                notice.code,
                f"{columns.name(source)}{found} Does that stand for no measurement? For now it is a value.",
                [source],
                {
                    "A real value": {"columns": {source: {"not_missing": [*change.not_missing, *unsettled]}}},
                    "Missing": {"columns": {source: {"missing": [*change.missing, *unsettled]}}},
                },
            )


def _of_whole_numbers(sources: list[str], columns: Columns) -> Iterator[TableNotice]:
    for source in sources:
        column, change = columns.described[source], columns.change(source)
        if not column.ambiguous or change.type or change.bins or change.levels or change.transform:
            continue
        are_codes = column.type == "categorical"
        amount = column.type if not are_codes else "ordinal" if len(column.levels) <= 10 else "continuous"
        types = [("Amounts or ranks", amount), ("Codes of categories", "categorical")]
        yield question(
            "codes_or_amounts",
            f"{columns.name(source)} holds whole numbers. Does a higher one mean more of something, or are they "
            f"only codes? For now they are {'codes' if are_codes else 'amounts'}.",
            [source],
            {
                label: {"columns": {source: {"type": type}}}
                for label, type in types[:: -1 if are_codes else 1]
            },
        )
