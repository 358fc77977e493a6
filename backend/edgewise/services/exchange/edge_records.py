"""The story of each edge, for a report: who decided it, why, and what was turned down."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from edgewise.causal.graph import Pair, pair
from edgewise.services.editing.history import Event, read_history
from edgewise.services.editing.links import Link
from edgewise.services.loop.panel import AnsweredPair, AnswerView, panel_view
from edgewise.services.session.members import Member
from edgewise.services.session.workspace import Workspace
from edgewise.services.together.comments import Comment, list_comments

# A jump to another graph, or an undo, passes no judgement on any one edge.
_JUDGEMENTS = ("edit", "removal", "decision", "knowledge", "answer")


@dataclass
class PairRecord:
    answers: list[AnswerView] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)


@dataclass(frozen=True)
class Story:
    """All of it as the member may see it. `added` and `rejected` hold the last event that did so to a link."""

    events: list[Event]
    added: dict[tuple[str, str, str], Event]
    rejected: dict[tuple[str, str, str], Event]
    pairs: list[AnsweredPair]
    records: dict[Pair, PairRecord]

    @property
    def answers(self) -> list[AnswerView]:
        return [given for answered in self.pairs for given in answered.answers]

    @property
    def denials(self) -> list[AnswerView]:
        """The answers, disputed by nobody, that neither of a pair affects the other."""
        settled = (answered for answered in self.pairs if answered.status in ("single", "agreed"))
        return [given for answered in settled for given in answered.answers if given.answer == "neither"]

    def about(self, *names: str) -> PairRecord:
        return self.records.get(frozenset(names), PairRecord())


def story_of(workspace: Workspace, member: Member) -> Story:
    events = list(_all_events(workspace, member))
    added = {_key(link): event for event in events for link in event.added}
    rejected = {
        _key(link): event
        for event in events
        if event.kind in _JUDGEMENTS
        for link in event.removed
        if _key(link) not in workspace.edges
    }
    pairs, records = panel_view(workspace.lab, member).pairs, dict[Pair, PairRecord]()
    for answered in pairs:
        for given in filter(None, (answered.decision, *answered.answers)):
            # A measured common cause speaks for its two edges, and against one between the pair.
            for ends in {given.pair, *(pair(*edge) for edge in given.edges)}:
                records.setdefault(ends, PairRecord()).answers.append(given)
    for comment in list_comments(workspace.lab, member).comments:
        records.setdefault(frozenset(comment.subject), PairRecord()).comments.append(comment)
    return Story(events, added, rejected, pairs, records)


def _key(link: Link) -> tuple[str, str, str]:
    return link.source, link.target, link.kind


def _all_events(workspace: Workspace, member: Member) -> Iterator[Event]:
    after = 0
    while page := read_history(workspace.lab, member, after).events:
        yield from page
        after = page[-1].number
