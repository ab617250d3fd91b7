"""Who is calling the token server: a worker's token, a participant's identity, and for whom a job acts."""

import re
import time

import jwt
from pydantic import BaseModel

# Also how far the clock of a joined machine may be from the box's.
TOKEN_LIFE_S = 300
# Carries a `Behalf`, as JSON, in each of a job's calls to the API.
BEHALF_HEADER = "Roomtone-Behalf"
GUEST_PREFIX = "guest-"
# Of the model's tools, all that a guest is offered.
GUEST_TOOLS = ("timer", "clock", "control")
_AUDIENCE = "roomtone-worker"
_IDENTITY = re.compile(rf"(?P<caller>key|(?:{GUEST_PREFIX})?[0-9a-f]{{12}})\.[0-9a-f]{{8}}")


def link_token(secret: str) -> str:
    return jwt.encode({"aud": _AUDIENCE, "exp": int(time.time()) + TOKEN_LIFE_S}, secret, "HS256")


def is_link_token(token: str, secret: str) -> bool:
    """Phones hold tokens signed with the same secret, so the audience is what tells a worker."""
    try:
        jwt.decode(token, secret, ["HS256"], audience=_AUDIENCE, options={"require": ["exp"]})
    except jwt.InvalidTokenError:
        return False
    return True


def caller_behind(identity: str) -> str | None:
    """The device, guest or key that a participant joined as. None unless the box made the identity."""
    match = _IDENTITY.fullmatch(identity)
    return match["caller"] if match else None


def is_guest(caller_id: str) -> bool:
    return caller_id.startswith(GUEST_PREFIX)


class Behalf(BaseModel):
    """For whom a job calls the API. The call has that caller's rights in that room, and no others."""

    room: str
    agent: str = ""  # the job's identity
    turn_id: str
    asker: str
    speaker: str = ""
    change_id: str | None = None  # A call that is sent again with the same one is not carried out again.
