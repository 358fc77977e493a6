"""Statements that every request or every edit makes, sent straight to the driver.

SQLAlchemy compiles each once and converts its values. Its own way of executing takes longer than the database does.
"""

from collections.abc import Callable, Mapping
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, Dialect, Insert, PoolProxiedConnection, Select, Update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

Statement = Select[*tuple[Any, ...]] | Insert | Update
Row = tuple[Any, ...]
_Converter = Callable[[Any], Any] | None


class _Compiled(NamedTuple):
    sql: str
    constants: dict[str, Any]
    parameters: list[tuple[str, _Converter]]
    columns: list[_Converter]


def execute(tx: Session, statement: Statement, **values: Any) -> list[Row]:
    """Within a transaction of `Database`."""
    connection = cast(Connection, tx.bind)
    return execute_on(connection.connection, connection.dialect, statement, values)


def execute_on(
    driver: PoolProxiedConnection, dialect: Dialect, statement: Statement, values: Mapping[str, Any]
) -> list[Row]:
    """The statement is a module's constant. `values` name its `bindparam`s, and every column that it writes."""
    compiled = _compiled(statement, dialect, tuple(values))
    given = {**compiled.constants, **values}
    sent = {name: convert(given[name]) if convert else given[name] for name, convert in compiled.parameters}
    try:
        with closing(driver.cursor()) as cursor:
            cursor.execute(
                compiled.sql, [sent[name] for name, _ in compiled.parameters] if dialect.positional else sent
            )
            rows = cursor.fetchall() if compiled.columns else []
    except dialect.loaded_dbapi.Error as error:
        raise DBAPIError.instance(None, None, error, dialect.loaded_dbapi.Error) from error
    return [
        tuple(convert(cell) if convert else cell for convert, cell in zip(compiled.columns, row, strict=True))
        for row in rows
    ]


@lru_cache(maxsize=256)
def _compiled(statement: Statement, dialect: Dialect, names: tuple[str, ...]) -> _Compiled:
    compiled = statement.compile(dialect=dialect, column_keys=list(names))
    binds = {name: bind for bind, name in compiled.bind_names.items()}
    return _Compiled(
        str(compiled),
        {name: bind.value for name, bind in binds.items() if bind.value is not None},
        [
            (name, binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in compiled.positiontup or binds
        ],
        [
            column.type.dialect_impl(dialect).result_processor(dialect, None)
            for column in statement.exported_columns
        ],
    )
