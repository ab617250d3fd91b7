// The rooms, who is in them, and what can be done to each.

/** @import { Room } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { refresh } from "../../box/health.js";
import { createRoom, deleteRoom, linkTo, sendAssistant } from "../../box/rooms.js";
import { copy } from "../../browser/share.js";
import { startCall } from "../../call/call.js";
import { assistantName, isPaired, roomTitle, state, update, watch } from "../../state.js";
import { button, dangerButton, group, iconButton, note, textForm, titled } from "../controls.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { closeSheet } from "../sheet.js";

const POLL_MS = 2000;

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

/** @param {Room} room */
function actions({ name, agent, dispatched }) {
  const present = agent || dispatched;
  const send = button(`Send ${assistantName()} ${present ? "out" : "in"}`, () => sendAssistant(name, !present));
  send.dataset.key = "send";
  return h(
    "div",
    { className: "actions" },
    button("Copy link", () => copy(linkTo(name), "Link copied")),
    isPaired() && send,
    state.me?.role === "owner" && dangerButton("Delete", "Delete it and its history?", () => deleteRoom(name)),
  );
}

/** @type {Panel} */
export const roomsPanel = {
  title: "Rooms",
  mount(body, until) {
    const list = group();
    let unfolded = "";

    /** @param {Room} room */
    const item = (room) => {
      const who = [...room.people, ...(room.agent ? [assistantName()] : [])].join(", ") || "Nobody here";
      const current = room.name === state.room;
      const more = iconButton("more", `More for ${roomTitle(room.name)}`, () => {
        unfolded = unfolded === room.name ? "" : room.name;
        draw();
      });
      more.setAttribute("aria-expanded", String(unfolded === room.name));
      const enter = h(
        "button",
        { type: "button", className: "row", "aria-current": String(current), "data-key": `enter ${room.name}` },
        h("span", { className: room.agent || room.people.length ? "dot live" : "dot" }),
        titled(roomTitle(room.name), who),
        current && icon("check"),
      );
      enter.onclick = () => moveTo(room.name);
      return h("div", {}, h("div", { className: "split" }, enter, more), unfolded === room.name && actions(room));
    };
    const draw = () => fill(list, ...state.rooms.map(item));

    const form = textForm("New room", "Create", 64, (name) => createRoom(name).then(moveTo));

    fill(body, list, isPaired() && form, note("Each room has its own conversation, voice and persona."));
    watch(() => [state.rooms, state.room], draw, until);
    refresh();
    const timer = setInterval(refresh, POLL_MS);
    until.addEventListener("abort", () => clearInterval(timer));
  },
};
