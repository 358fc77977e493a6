"""Who is in a session, and what each may do."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session as Transaction

from edgewise.services.lab import Lab
from edgewise.services.people.accounts import Account
from edgewise.services.people.tokens import HOLDER, account_in, digest
from edgewise.services.session.journals import no_such_session
from edgewise.store.driver import execute
from edgewise.store.models.accounts import User
from edgewise.store.models.sessions import MemberRow
from edgewise.study.caller import Role, require_role

_ROLES = select(MemberRow.role).where(MemberRow.session_id == bindparam("session_id"))
_ROLE = _ROLES.where(MemberRow.user_id == bindparam("user_id"))
_HOLDER_AND_ROLE = HOLDER.add_columns(_ROLES.where(MemberRow.user_id == User.id).scalar_subquery())


@dataclass(frozen=True)
class Member:
    session_id: str
    account: Account
    role: Role
    on_own_right: bool = False
    """She acts on a session that need not be hers, as when she takes her table out of it."""


def member_of(lab: Lab, account: Account, session_id: str, at_least: Role = "viewer") -> Member:
    found = lab.db.lookup(_ROLE, session_id=session_id, user_id=account.id)
    return _admitted(account, session_id, found[0] if found else None, at_least)


def member_by_token(lab: Lab, secret: str, session_id: str, at_least: Role) -> Member:
    """`authenticate` and `member_of` in one query, since nearly every request needs both."""
    found = lab.db.lookup(_HOLDER_AND_ROLE, digest=digest(secret), session_id=session_id)
    return _admitted(account_in(found), session_id, found[-1] if found else None, at_least)


def require_still(tx: Transaction, member: Member) -> None:
    """Call it holding the session's lock: she may have been removed while her request was worked out."""
    if not member.on_own_right:
        found = execute(tx, _ROLE, session_id=member.session_id, user_id=member.account.id)
        _admitted(member.account, member.session_id, found[0][0] if found else None, member.role)


def _admitted(account: Account, session_id: str, role: Role | None, at_least: Role) -> Member:
    if role is None:
        raise no_such_session()
    require_role(role, at_least)
    return Member(session_id, account, role)
