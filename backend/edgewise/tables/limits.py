"""How large a table may be."""

from dataclasses import dataclass

from edgewise.problems import TooLarge


@dataclass(frozen=True)
class Limits:
    max_unpacked_bytes: int = 2 * 2**30
    max_columns: int = 2000

    def check_bytes(self, size: int) -> None:
        if size > self.max_unpacked_bytes:
            raise TooLarge(
                "unpacked_too_large",
                f"Unpacked, the table is over this server's limit of {self.max_unpacked_bytes / 2**20:,.0f} MB. "
                "Upload fewer rows or columns, or ask the administrator to raise EDGEWISE_MAX_UNPACKED_BYTES.",
            )

    def check_shape(self, n_rows: int, n_columns: int, cell_bytes: int = 8) -> None:
        if n_columns > self.max_columns:
            raise TooLarge(
                "too_many_columns",
                f"The table has {n_columns:,} columns and this server's limit is {self.max_columns:,}. "
                "Upload fewer, or ask the administrator to raise EDGEWISE_MAX_COLUMNS.",
            )
        self.check_bytes(n_rows * n_columns * cell_bytes)
