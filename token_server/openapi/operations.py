"""What each route is for, takes and gives."""

from dataclasses import dataclass

from pydantic import BaseModel

from roomtone.agenda import Agenda, Appointment
from roomtone.changes import Change
from roomtone.home import Catalogue, Results
from roomtone.household import ListItem, Memory, Routine, Timer
from roomtone.media import Played, Station
from roomtone.rooms import RoomSettings
from roomtone.weather import Forecast
from token_server.notices.push import Subscription
from token_server.openapi import shapes
from token_server.routes import (
    backends,
    home,
    intercom,
    lists,
    media,
    memories,
    notices,
    outside,
    pairing,
    rooms,
    routines,
    setup,
    timers,
    undo,
    voices,
)


@dataclass(frozen=True)
class Operation:
    name: str
    summary: str
    takes: type[BaseModel] | None = None
    gives: type[BaseModel] | str | None = None  # a shape, a media type, or nothing
    status: int = 200


_ROOM = "/api/rooms/{room}"

# fmt: off
OPERATIONS = {
    "GET /healthz": Operation("health", "Whether a conversation could be had now", None, shapes.Health),
    "GET /ca.crt": Operation("ca", "The box's CA, as PEM", None, "application/x-x509-ca-cert"),
    "GET /trust.json": Operation("trust", "Where HTTPS is, and the CA's fingerprint", None, shapes.Trust),
    "GET /metrics": Operation("metrics", "Figures for Prometheus", None, "text/plain"),
    "GET /api/status": Operation("status", "What is ready, and what is wrong", None, shapes.Status),
    "GET /api/openapi.json": Operation("openapi", "This document", None, "application/json"),

    "POST /api/pair": Operation("pair", "Spend a code for a cookie", pairing.PairBody, shapes.Paired),
    "GET /api/me": Operation("me", "Who the caller is", None, shapes.Me),
    "POST /api/pairing-codes": Operation(
        "new_code", "Make a pairing code", pairing.CodeBody, shapes.PairingCode),
    "GET /api/devices": Operation("list_devices", "The paired devices", None, shapes.DeviceList),
    "PATCH /api/devices/{id}": Operation(
        "change_device", "Rename a device", pairing.DeviceChange, shapes.OwnDevice),
    "DELETE /api/devices/{id}": Operation("revoke_device", "Unpair a device", status=204),

    "POST /api/token": Operation("token", "A LiveKit token for a room", rooms.TokenBody, shapes.Token),
    "GET /api/rooms": Operation("list_rooms", "The rooms", None, shapes.RoomList),
    f"GET {_ROOM}": Operation("get_room", "One room", None, shapes.Room),
    f"PATCH {_ROOM}": Operation("change_room", "Create or change a room", rooms.SettingsBody, shapes.Room),
    f"DELETE {_ROOM}": Operation("delete_room", "Delete a room, its history and its timers", status=204),
    f"POST {_ROOM}/agent": Operation("dispatch", "Keep the assistant in a room", None, shapes.Room),
    f"DELETE {_ROOM}/agent": Operation("dismiss", "Send the assistant out", None, shapes.Room),

    f"POST {_ROOM}/say": Operation("say", "Speak, and wait until it is said", rooms.SayBody, shapes.Said),
    f"POST {_ROOM}/ask": Operation("ask", "Take a turn, as if spoken", rooms.AskBody, shapes.Answered),
    f"POST {_ROOM}/confirm": Operation(
        "confirm", "Answer a tool's question", rooms.ConfirmBody, shapes.Answered),
    f"POST {_ROOM}/context": Operation(
        "add_context", "Tell the model something in silence", intercom.ContextBody, status=204),
    "POST /api/say": Operation(
        "announce", "Speak in occupied rooms, without waiting", intercom.AnnouncementBody, intercom.Announced,
        202),

    f"GET {_ROOM}/events": Operation(
        "list_events", "A page of the journal, or a stream of it", None, shapes.EventPage),
    f"DELETE {_ROOM}/events": Operation("clear_events", "Erase a room's history", status=204),

    "GET /api/timers": Operation("list_timers", "Every room's timers, soonest first", None, timers.TimerList),
    f"GET {_ROOM}/timers": Operation("list_room_timers", "One room's timers", None, timers.TimerList),
    f"POST {_ROOM}/timers": Operation("set_timer", "Set a timer, alarm or reminder", timers.TimerBody, Timer),
    f"PATCH {_ROOM}/timers/{{id}}": Operation("change_timer", "Rename or move it", timers.TimerChange, Timer),
    f"DELETE {_ROOM}/timers/{{id}}": Operation("cancel_timer", "Cancel it", status=204),
    "POST /api/timers/stop": Operation("stop_timers", "End their ringing", timers.StopBody, status=204),

    "POST /api/undo": Operation("undo", "Take a change back", undo.UndoBody, Change),

    "GET /api/home": Operation("home", "Home Assistant's exposed entities, "
                                       "areas and floors", None, Catalogue),
    "POST /api/home/states": Operation("home_states", "The states of some", home.EntitiesBody, home.States),
    "POST /api/home/actions": Operation("home_act", "For the assistant alone", home.ActionBody, Results),
    "GET /api/weather": Operation("weather", "The forecast for home, or for `place`", None, Forecast),
    "GET /api/calendar": Operation("agenda", "The events from `start` to `end`", None, Agenda),
    "POST /api/calendar": Operation("add_event", "Add an event", outside.EventBody, Appointment),
    "GET /api/routines": Operation("list_routines", "The routines", None, routines.RoutineList),
    "POST /api/routines": Operation("add_routine", "Make a routine", routines.RoutineBody, Routine),
    "PUT /api/routines/{id}": Operation("change_routine", "Replace one", routines.RoutineBody, Routine),
    "DELETE /api/routines/{id}": Operation("delete_routine", "Delete one", status=204),
    f"GET {_ROOM}/media": Operation("playing", "What the room is playing", None, Played),
    f"POST {_ROOM}/media": Operation("play", "Play something, or control it", media.MediaBody, Played),
    "GET /api/stations": Operation("list_stations", "Saved stations and podcasts", None, media.StationList),
    "POST /api/stations": Operation("add_station", "Try and save one", media.StationBody, Station),
    "DELETE /api/stations/{id}": Operation("delete_station", "Delete one", status=204),
    "POST /api/notices": Operation("notify", "Send words to a phone", notices.NoticeBody, notices.Sent),
    "GET /api/push": Operation("push", "The box's Web Push key", None, notices.PushView),
    "PUT /api/push": Operation("subscribe", "Get notices on this device", Subscription, status=204),
    "DELETE /api/push": Operation("unsubscribe", "Get them no more", status=204),
    "GET /api/setup": Operation("setup", "The connections and household settings", None, setup.SetupView),
    "PATCH /api/setup/{id}": Operation("change_setup", "Try and save a part", setup.Values, setup.SetupView),
    "POST /api/setup/trials": Operation("trials", "Try each connection", None, setup.Trials),
    "POST /api/keys": Operation("new_key", "Make a member's key", pairing.KeyBody, pairing.NewKey),

    "GET /api/lists": Operation("list_lists", "Every list, with the items of `list` that hold "
                                              "each `containing`", None, lists.AllLists),
    "POST /api/lists/{list}": Operation("add_item", "Add an item", lists.ItemBody, ListItem),
    "DELETE /api/lists/{list}": Operation("clear_list", "Empty a list", status=204),
    "PATCH /api/lists/{list}/{id}": Operation("change_item", "Edit or tick it", lists.ItemChange, ListItem),
    "DELETE /api/lists/{list}/{id}": Operation("remove_item", "Remove an item", status=204),

    "GET /api/memories": Operation("list_memories", "All that is remembered", None, memories.MemoryList),
    "POST /api/memories": Operation("remember", "Remember something", memories.MemoryBody, Memory),
    "DELETE /api/memories/{id}": Operation("forget", "Forget it", status=204),

    "GET /api/backends": Operation("list_backends", "What a room may choose", None, backends.BackendTable),
    "GET /api/personas": Operation("list_personas", "The built-in personas", None, shapes.PersonaList),
    "GET /api/voices": Operation("list_voices", "The voices", None, shapes.VoiceList),
    "POST /api/voices/preview": Operation("preview_voice", "A sample of a voice", RoomSettings, "audio/wav"),
    "POST /api/voices/download": Operation(
        "download_voice", "Start fetching a voice", voices.DownloadBody, shapes.Downloading, 202),
}
# fmt: on
