"""Making a session from a bundle. Nothing in the file is trusted: it names no account and no dataset here."""

import zlib
from contextlib import ExitStack
from itertools import groupby
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import orjson
from pydantic import ValidationError
from sqlalchemy import insert

from edgewise.problems import Invalid, Notice, TooLarge
from edgewise.services.data.dataset_library import delete_dataset
from edgewise.services.data.datasets import require_dataset
from edgewise.services.data.uploads import add_dataset
from edgewise.services.editing.history import PAGE, read_history
from edgewise.services.evidence.final_checks import final_checks
from edgewise.services.exchange.bundles import FORMAT_VERSION, SESSION_FILE, TABLE_FILE, Bundle
from edgewise.services.lab import Lab
from edgewise.services.loop.answers import DECISION, GivenAnswer, model_voice
from edgewise.services.loop.panel import panel_view
from edgewise.services.people.accounts import Account
from edgewise.services.session.diffs import ANSWERS, Diff, applied, inverse, merged, part
from edgewise.services.session.events import announce, dataset_in_place
from edgewise.services.session.members import Member
from edgewise.services.session.session_view import SessionView, view_of
from edgewise.services.session.sessions import delete_session, insert_session
from edgewise.services.session.state import edge_key
from edgewise.services.session.workspace import Workspace
from edgewise.settings import MB
from edgewise.store.models.sessions import AnswerRow, CommentRow, EventRow
from edgewise.store.schema import new_id
from edgewise.wording import counted, listing

MAX_SESSION_BYTES = 64 * MB

# What zipfile raises on a damaged or encrypted archive, and what a history that does not add up leads to.
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError)
_WITHOUT_DATA = Notice(
    "bundle_without_data", "The bundle holds no table. Give the session one to see its scores."
)


def import_bundle(lab: Lab, account: Account, file: IO[bytes], dataset_id: str | None) -> SessionView:
    """`dataset_id` names the importer's own copy of the table, to use in place of the bundle's."""
    if dataset_id is not None:
        require_dataset(lab, account, dataset_id)
    owner = Member(new_id(), account, "owner")
    with ExitStack() as undo:
        try:
            archive = ZipFile(file)
            bundle = _read(archive)
            if bundle.table and dataset_id is None:
                table = _open(archive, TABLE_FILE, lab.settings.max_upload_bytes)
                dataset_id = add_dataset(lab, account, bundle.table.filename, table, bundle.table.options).id
                undo.callback(delete_dataset, lab, account, dataset_id)
            workspace = Workspace(
                lab, owner.session_id, 0, bundle.state.but(dataset_id=dataset_id, blind=False)
            )
            diffs = [_localised(event.diff, bundle.state.dataset_id, dataset_id) for event in bundle.events]
            _check_states(workspace, bundle, diffs)
            without_data = [_WITHOUT_DATA] if bundle.state.dataset_id and not dataset_id else []
            view = view_of(workspace, owner, [*bundle.notices, *without_data])
            _store(workspace, owner, bundle, diffs)
            undo.callback(delete_session, lab, owner)
            _read_back(lab, owner, len(diffs))
        except _DAMAGE as error:
            raise _damaged(error) from error
        undo.pop_all()
    return view


def _read(archive: ZipFile) -> Bundle:
    content = orjson.loads(_open(archive, SESSION_FILE, MAX_SESSION_BYTES).read(MAX_SESSION_BYTES))
    orjson.dumps(content)  # refuses nesting too deep to store
    if content["version"] != FORMAT_VERSION:
        detail = (
            f"This server reads bundles of version {FORMAT_VERSION} only. Upgrade it, or export a graph file."
        )
        raise Invalid("bundle_version", detail)
    return Bundle.model_validate(content)


def _open(archive: ZipFile, name: str, limit: int) -> IO[bytes]:
    entry = archive.getinfo(name)
    # Only these two are unpacked a bounded piece at a time.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.header_offset < 0:
        raise BadZipFile(f"{name} is not packed as an export packs it")
    if entry.file_size > limit:
        detail = f"The bundle's {name} unpacks to more than this server's limit of {limit / MB:,.4g} MB."
        raise TooLarge("bundle_too_large", f"{detail} Export a fork of the session, or leave out its data.")
    return archive.open(entry)


def _localised(diff: Diff, their_dataset: str | None, our_dataset: str | None) -> Diff:
    """Voices become nobody's here, and a dataset that the session no longer used becomes none."""
    local = {path: change for path, change in diff.items() if not path.startswith(ANSWERS)}
    if "dataset_id" in diff:
        local["dataset_id"] = [
            our_dataset if id and id == their_dataset else None for id in diff["dataset_id"]
        ]
    for key, change in part(diff, ANSWERS).items():
        voice, ends = key.rsplit("/", 1)
        if voice != DECISION and not voice.startswith((model_voice(""), "imported:")):
            voice = f"imported:{voice}"
        local[f"{ANSWERS}/{voice}/{ends}"] = [_in_voice(answer, voice) for answer in change]
    return local


def _in_voice(answer: Any, voice: str) -> dict[str, Any] | None:
    if answer is None:
        return None
    given = GivenAnswer.model_validate(answer)
    if len({given.x, given.y, given.cause}) < 3 or given.at.tzinfo is None:
        raise ValueError("an answer names one variable twice, or no time zone")
    return given.model_dump(mode="json") | {"voice": voice}


def _check_states(workspace: Workspace, bundle: Bundle, diffs: list[Diff]) -> None:
    """The present state fits the table and the knowledge, and every earlier one is a graph too."""
    workspace.knowledge.check_obeyed_by(workspace.graph)
    if workspace.has_data and (odd := set(workspace.graph.measured) ^ set(workspace.critic.names)):
        detail = (
            f"The table and the bundle differ in {listing(sorted(odd))}. Use the table that it was made on."
        )
        raise Invalid("other_table", detail)
    _check_graph(workspace)
    for _, together in groupby(reversed(range(len(diffs))), key=lambda at: bundle.events[at].action):
        diff = merged(diffs[at] for at in sorted(together))
        earlier = workspace.at(applied(workspace.state, inverse(diff)))
        if part(diff, "variables") or any(before for before, _ in part(diff, "edges").values()):
            _check_graph(earlier)
        workspace = earlier


def _check_graph(workspace: Workspace) -> None:
    state = workspace.state
    names = workspace.names.present.values()
    if len(set(names)) < len(names) or not all(map(str.strip, names)):
        raise ValueError("two variables have one name, or one has none")
    if len(names) > (limit := workspace.lab.settings.max_variables):
        raise Invalid("too_many_variables", f"A session can have at most {limit} variables on this server.")
    for key, edge in state.edges.items():
        known = state.variables.keys() >= {edge.source, edge.target}
        if not known or edge.source == edge.target or key != edge_key(edge.source, edge.target, edge.kind):
            raise ValueError("an edge does not join two of the variables")
    workspace.graph.check_acyclic()


def _store(workspace: Workspace, owner: Member, bundle: Bundle, diffs: list[Diff]) -> None:
    place = {"session_id": workspace.id}
    events, answers = [], {}
    for number, (event, diff) in enumerate(zip(bundle.events, diffs, strict=True), 1):
        if event.action not in (number, bundle.events[number - 2].action) or event.action > number:
            raise ValueError(f"event {number} is out of order")
        events.append(dict(event) | place | {"number": number, "diff": diff})
        for key, (_, content) in part(diff, ANSWERS).items():
            answers[key] = place | {"key": key, "number": event.action, "content": content}
    standing = [answer for answer in answers.values() if answer["content"]]
    comments = [dict(comment) | place for comment in bundle.comments]
    with dataset_in_place(), workspace.lab.db.writing() as tx:
        insert_session(tx, owner, workspace.state, positions=bundle.positions, last_event=len(events))
        for table, rows in ((EventRow, events), (AnswerRow, standing), (CommentRow, comments)):
            if rows:
                # Otherwise the ORM starts a new batch wherever another column is null.
                tx.execute(insert(table).execution_options(render_nulls=True), rows)
        summary = "Imported the session from a bundle. The authors before this step are names in that file"
        if bundle.answers_left_out:
            summary += f", which lacks {counted(bundle.answers_left_out, 'answer')} that a blind panel hid"
        account = owner.account
        announce(tx, workspace.id, "imported", summary, author=account.username, author_id=account.id)


def _read_back(lab: Lab, owner: Member, n_events: int) -> None:
    """The events' details are free-form, so their readers are the ones to judge them."""
    for after in range(0, n_events, PAGE):
        read_history(lab, owner, after)
    panel_view(lab, owner)
    final_checks(lab, owner)


def _damaged(error: Exception) -> Invalid:
    why = str(error)
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        why = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
    detail = f"This is not an Edgewise bundle, or it is damaged ({why[:200]}). Export it again."
    return Invalid("damaged_bundle", detail)
