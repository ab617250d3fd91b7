"""The LiveKit tokens that people join with."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

import jwt
from livekit import api

from roomtone.identity import caller_behind
from roomtone.keys import Keys
from token_server.dispatch.livekit import ROOM_IDLE_S
from token_server.refusal import Refusal

# Only the first connection needs it: from then on LiveKit hands the client fresh ones.
TOKEN_LIFE = timedelta(minutes=2)


@dataclass(frozen=True)
class Ticket:
    room: str
    identity: str
    name: str
    caller_id: str


def new_ticket(room: str, caller_id: str, name: str) -> Ticket:
    # With the nonce, a second tab or a quick reload does not throw the first connection out.
    return Ticket(room, f"{caller_id}.{secrets.token_hex(4)}", name, caller_id)


def sign(ticket: Ticket, keys: Keys) -> str:
    grants = api.VideoGrants(
        room_join=True,
        room=ticket.room,
        can_publish_sources=["microphone", "camera"],
        # Or a person could take on the agent's name and attributes.
        can_update_own_metadata=False,
    )
    return (
        api.AccessToken(keys.livekit_key, keys.livekit_secret)
        .with_identity(ticket.identity)
        .with_name(ticket.name)
        .with_kind("standard")
        .with_grants(grants)
        .with_room_config(api.RoomConfiguration(empty_timeout=ROOM_IDLE_S, departure_timeout=ROOM_IDLE_S))
        .with_ttl(TOKEN_LIFE)
        .to_jwt()
    )


def verify(token: str, keys: Keys) -> Ticket:
    """Accepts what `sign` made, and LiveKit's renewals of it."""
    refusal = Refusal(
        401, "bad_token", "That token is not valid, or has expired. Ask /api/token for another."
    )
    try:
        claims = api.TokenVerifier(
            keys.livekit_key, keys.livekit_secret, leeway=timedelta(seconds=10)
        ).verify(token)
    except (jwt.InvalidTokenError, UnicodeError):
        raise refusal from None
    caller_id = caller_behind(claims.identity)
    is_person = claims.kind.lower() in ("", "standard")
    if not (caller_id and is_person and claims.video and claims.video.room_join):
        raise refusal
    return Ticket(claims.video.room, claims.identity, claims.name, caller_id)
