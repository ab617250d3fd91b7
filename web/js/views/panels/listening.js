// When the assistant answers in this room.

/** @import { RoomSettings } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { changeRoom } from "../../box/rooms.js";
import { platform } from "../../browser/platform.js";
import { howToStayAwake } from "../../faults.js";
import { overhears } from "../../phase.js";
import { currentRoom, isStaying, state, update, wakeWord, watch } from "../../state.js";
import { group, note, radio, slider, titled, toggle } from "../controls.js";
import { fill, h } from "../dom.js";

/** @param {string} name @returns {[RoomSettings["attention"], title: string, detail: string][]} */
const modes = (name) => [
  ["open", "Always", "Answers everything it hears. For a phone in the hand."],
  ["wake", "When named", `Start or end with “${name}”. It ignores the television and other talk.`],
  ["ambient", "When it seems meant", `Answers plain requests without “${name}” too. It can guess wrong.`],
  ["push", "Only while held", "Listens only while Hold to talk, or the space bar, is down."],
];

/** @param {boolean} stays */
async function setStaying(stays) {
  // Leaving changes nothing for the room: another device may stay there, beside a television.
  if (stays && !overhears(state)) await changeRoom({ attention: wakeWord() ? "wake" : "ambient" });
  update({ staysIn: stays ? state.room : "" });
}

/** @param {RoomSettings} room @param {string} name */
function followUps({ follow_up_s: value, wake_chime, closing_chime }, name) {
  const format = (/** @type {number} */ seconds) => (seconds ? `${seconds} s` : "Off");
  const length = { min: 0, max: value > 30 ? 60 : 30, step: 1, value, format };
  return [
    group(slider("Follow-up", length, { onChange: (follow_up_s) => changeRoom({ follow_up_s }) })),
    note(`How long after a reply you can go on without saying “${name}”.`),
    group(
      toggle("Chime when named", `When you say “${name}” and nothing more.`, wake_chime, (on) =>
        changeRoom({ wake_chime: on }),
      ),
      toggle("Chime when it stops listening", "When the time for a follow-up is over.", closing_chime, (on) =>
        changeRoom({ closing_chime: on }),
      ),
    ),
  ];
}

/** @param {HTMLElement} body */
function draw(body) {
  const room = currentRoom();
  if (!room) return fill(body, note("This room does not exist yet. Start talking to make it."));
  const name = wakeWord() ?? "its name";
  const possible = modes(name).filter(([attention]) => attention !== "wake" || wakeWord() || room.attention === "wake");
  const choices = possible.map(([attention, title, detail]) =>
    radio("attention", attention, room.attention === attention, () => changeRoom({ attention }), titled(title, detail)),
  );
  fill(
    body,
    !wakeWord() &&
      h("p", { className: "callout" }, "This box has no wake word. Set ROOMTONE_WAKE_WORD on it to call it by name."),
    h("div", { className: "group", role: "radiogroup", "aria-label": "It answers" }, ...choices),
    group(
      toggle(
        "This device stays in this room",
        "It waits for the name, and carries on listening after it is restarted.",
        isStaying() && overhears(state),
        setStaying,
      ),
    ),
    isStaying() && state.screenMaySleep && h("p", { className: "callout" }, howToStayAwake(platform)),
    ...(overhears(state) ? followUps(room, name) : []),
  );
}

/** @type {Panel} */
export const listeningPanel = {
  title: "When it answers",
  mount(body, until) {
    const settings = () => {
      const { attention, follow_up_s, wake_chime, closing_chime } = currentRoom() ?? {};
      return [attention, follow_up_s, wake_chime, closing_chime, state.staysIn, state.screenMaySleep];
    };
    watch(settings, () => draw(body), until);
  },
};
