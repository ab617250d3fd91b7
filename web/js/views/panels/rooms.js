// The rooms, who is in them, and what can be done to each.

/** @import { Room } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { refresh } from "../../box/health.js";
import { changeRoom, createRoom, deleteRoom, linkTo, sendAssistant } from "../../box/rooms.js";
import { copy } from "../../browser/share.js";
import { settle } from "../../browser/taps.js";
import { startCall } from "../../call/call.js";
import { assistantName, isPaired, roomTitle, state, toast, update, watch } from "../../state.js";
import { button, dangerButton, group, iconButton, nameForm, note, textForm, titled, toggle } from "../controls.js";
import { fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { Rows } from "../rows.js";
import { closeSheet } from "../sheet.js";

const POLL_MS = 2000;
const LIMITED = "For a child’s room or a lobby. Whoever asks there may talk and set timers, and nothing else.";

/** A call goes along to the new room. @param {string} name */
function moveTo(name) {
  const { call, muted } = state;
  update({ room: name });
  if (call !== "idle") {
    update({ muted });
    startCall();
  }
  closeSheet();
}

/** A guest is not told who is where. @param {Room} room */
function about({ people, agent, limited }) {
  const who = [...people, ...(agent ? [assistantName()] : [])].join(", ");
  return [who || (isPaired() && "Nobody here"), limited && "Limited"].filter(Boolean).join(" · ");
}

/** @param {Room} room */
function roomRow(room) {
  const { name } = room;
  const isOwner = state.me?.role === "owner";
  const isPresent = () => room.agent || room.dispatched;
  const send = button("", () => sendAssistant(name, !isPresent()));
  const limit = toggle("Limit this room", LIMITED, room.limited, (limited) => changeRoom({ limited }, { name }));
  /** @param {string} title */
  const rename = (title) => changeRoom({ title }, { name }).then(() => toast("Saved"));
  const details = h(
    "div",
    { hidden: true },
    h(
      "div",
      { className: "actions" },
      button("Copy link", () => copy(linkTo(name), "Link copied")),
      isPaired() && send,
      isOwner && dangerButton("Delete", "Delete it and its history?", () => deleteRoom(name)),
    ),
    isPaired() && nameForm("Room’s name", roomTitle(name), rename),
    isOwner && limit,
  );
  const more = iconButton("more", "", () => {
    details.hidden = !details.hidden;
    more.setAttribute("aria-expanded", String(!details.hidden));
  });
  more.setAttribute("aria-expanded", "false");
  const enter = h("button", { type: "button", className: "row", onclick: () => moveTo(name) });

  let drawn = "";
  /** @param {Room} latest */
  const show = (latest) => {
    room = latest;
    const current = name === state.room;
    if (drawn === JSON.stringify([room, current])) return;
    drawn = JSON.stringify([room, current]);
    const dot = h("span", { className: room.agent || room.people.length ? "dot live" : "dot" });
    fill(enter, dot, titled(roomTitle(name), about(room)), current && icon("check"));
    enter.setAttribute("aria-current", String(current));
    more.setAttribute("aria-label", `More for ${roomTitle(name)}`);
    const label = `Send ${assistantName()} ${isPresent() ? "out" : "in"}`;
    if (send.textContent && send.textContent !== label) settle(send);
    setText(send, label);
    for (const input of limit.querySelectorAll("input")) input.checked = input.defaultChecked = room.limited;
  };
  return { element: h("div", {}, h("div", { className: "split" }, enter, more), details), show };
}

/** @type {Panel} */
export const roomsPanel = {
  title: "Rooms",
  mount(body, until) {
    const rows = new Rows(group(), (/** @type {Room & {id: string}} */ room) => roomRow(room), "Deleted");
    const form = textForm("New room", "Create", 64, (name) => createRoom(name).then(moveTo));
    fill(body, rows.element, isPaired() && form, note("Each room has its own conversation, voice and persona."));
    const draw = () => rows.show(state.rooms.map((room) => ({ ...room, id: room.name })));
    watch(() => [state.rooms, state.room], draw, until);
    refresh();
    const timer = setInterval(refresh, POLL_MS);
    until.addEventListener("abort", () => clearInterval(timer));
  },
};
