// What hears, what tells that a turn is over, and what answers in this room.

/** @import { Backend } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { changeRoom } from "../../box/rooms.js";
import { quoted } from "../../faults.js";
import { currentRoom, roomTitle, state, watch } from "../../state.js";
import { badge, heading, note, radio, titled } from "../controls.js";
import { fill, h } from "../dom.js";

const KINDS = /** @type {const} */ ([
  ["backend", "Answers"],
  ["hearing", "Hearing"],
  ["turn_detector", "End of a turn"],
]);

/** What leaves the network from this room, its voice and fallbacks included. Empty when nothing does. */
export function whatLeaves() {
  const parts = currentRoom()?.leaves_lan ?? [];
  return parts.map(({ name, sends }) => `${sends} to ${name}`).join(", ");
}

/** @param {(typeof KINDS)[number][0]} kind @param {Backend} backend */
function choice(kind, { id, name, sends, problem, default: usual }) {
  const chosen = currentRoom()?.[kind] ? currentRoom()?.[kind] === id : usual;
  const detail = problem ? quoted(problem) : usual && "The box’s default";
  const row = radio(kind, id, chosen, () => changeRoom({ [kind]: usual ? null : id }), titled(name, detail));
  row.querySelector("input")?.toggleAttribute("disabled", Boolean(problem) && !usual);
  if (sends && !problem) row.append(badge(`Sends ${sends}`));
  return row;
}

/** @type {Panel} */
export const backendsPanel = {
  title: "Back ends",
  async mount(body, until) {
    /** @type {Record<string, Backend[]>} */
    const table = await api("GET", "/api/backends");
    const draw = () =>
      fill(
        body,
        whatLeaves()
          ? h("p", { className: "callout verdict" }, `This leaves your network: ${whatLeaves()}.`)
          : h(
              "p",
              { className: "note verdict" },
              `What is said in ${roomTitle(state.room)} is heard and answered on your own network.`,
            ),
        ...KINDS.flatMap(([kind, title]) => [
          heading(title),
          h(
            "div",
            { className: "group", role: "radiogroup", "aria-label": title },
            ...(table[kind] ?? []).map((backend) => choice(kind, backend)),
          ),
        ]),
        note("A change counts from the next turn, and the conversation carries on."),
      );
    watch(() => [...KINDS.map(([kind]) => currentRoom()?.[kind]), whatLeaves()], draw, until);
  },
};
