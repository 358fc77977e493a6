"""Stand-ins for the names that a format cannot hold."""

import re
from collections.abc import Callable, Iterable, Mapping

from edgewise.problems import Notice
from edgewise.wording import listing

Spelling = Callable[[str], str]
"""Gives a name as a format can hold it. It must also be able to hold that name with "_2" after it."""

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffd-\uffff]|\A\s|\s\Z")


def printable(name: str) -> str:
    """The name on one line, with no space at either end. No format is trusted with more."""
    return _UNPRINTABLE.sub("_", name)


def stand_ins(names: Iterable[str], spelling: Spelling) -> dict[str, str]:
    """A distinct new name for each that needs one. The same names always get the same stand-ins."""
    spelled = {name: spelling(printable(name)) for name in sorted(names)}
    taken = {name for name, new in spelled.items() if new == name}
    renamed = {}
    for name, wish in spelled.items():
        if wish != name:
            new, number = wish, 1
            while new in taken:
                number += 1
                new = f"{wish}_{number}"
            renamed[name] = new
            taken.add(new)
    return renamed


def renaming_notices(renamed: Mapping[str, str], title: str) -> tuple[Notice, ...]:
    changes = listing(f"“{printable(name)}” is written {new}" for name, new in renamed.items())
    return (Notice("renamed", f"{title} cannot hold every name: {changes}."),) if renamed else ()
