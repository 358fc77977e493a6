"""Text that is being read, so that every refusal can name its line and column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from edgewise.problems import Invalid, TooLarge

MAX_CHARACTERS = 5_000_000
MAX_NODES = 2_000
MAX_EDGES = 200_000

# What a copy from Markdown has on its first and last line.
_FENCES = re.compile(r"\A```\w*$|^```\n*\Z", re.MULTILINE)


def malformed(line: int, column: int, what: str) -> Invalid:
    return Invalid("malformed_file", f"Line {line}, column {column}: {what}", line=line, column=column)


def too_much(limit: int, what: str) -> TooLarge:
    return TooLarge("file_too_large", f"The file has more than {limit:,} {what}. Import a part of it.")


def check_edge_count(count: int) -> None:
    if count > MAX_EDGES:
        raise too_much(MAX_EDGES, "edges")


def shown(text: str) -> str:
    """A piece of the file, short enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if abs(value) < 1e100 else None


@dataclass(frozen=True)
class Source:
    text: str

    @classmethod
    def of(cls, text: str) -> "Source":
        if len(text) > MAX_CHARACTERS:
            raise too_much(MAX_CHARACTERS, "characters")
        source = cls(_FENCES.sub("", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))))
        # U+FFFD is what is left of a letter that was decoded wrongly.
        if binary := re.search("[\0\ud800-\udfff\ufffd]", source.text):
            raise source.error(
                binary.start(), "this is not UTF-8 text. Save the file as UTF-8, or choose another."
            )
        if not source.text.strip():
            raise source.error(0, "the file is empty. Choose another.")
        return source

    def error(self, offset: int, what: str) -> Invalid:
        line = self.text.count("\n", 0, offset) + 1
        return malformed(line, offset - self.text.rfind("\n", 0, offset), what)

    def lines(self) -> list[tuple[int, str]]:
        """Each line that is not blank, with the offset at which it starts. All but a few hold an edge each."""
        check_edge_count(len(re.findall(r"\S.*", self.text)) - 2 * MAX_NODES)
        return [(line.start(), line[0]) for line in re.finditer(".+", self.text) if not line[0].isspace()]

    def trimmed_lines(self) -> Iterator[tuple[int, str]]:
        return ((at + len(line) - len(line.lstrip()), line.strip()) for at, line in self.lines())
