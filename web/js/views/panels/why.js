// The latest decisions about what was heard in this room, and what to do about each.

/** @import { Decision } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { roomPath } from "../../box/api.js";
import { poll } from "../../box/poll.js";
import { explained, runsOf, scoresInWords } from "../../decisions.js";
import { currentRoom, shortTime, state, wakeWord } from "../../state.js";
import { badge, button, group, note } from "../controls.js";
import { fill, h } from "../dom.js";
import { openSheet } from "../sheet.js";
import { checkPanel } from "./check.js";
import { listeningPanel } from "./listening.js";

const LATEST = 60;

/** @param {Decision} decision @param {number} count */
function item(decision, count) {
  const [title, advice] = explained(decision, wakeWord() ?? "its name");
  const about = [decision.speaker, shortTime(decision.at), count > 1 && `${count} times in a row`];
  const scores = scoresInWords(decision.scores);
  return h(
    "div",
    { className: "decision" },
    h("h3", {}, title),
    decision.type === "heard" ? badge("Taken", "good") : badge("Ignored"),
    decision.text && h("q", { dir: "auto" }, decision.text),
    advice && h("p", {}, advice),
    h("small", {}, about.filter(Boolean).join(" · ")),
    scores && h("small", {}, scores),
  );
}

/** @type {Panel} */
export const whyPanel = {
  title: "Why didn’t it answer?",
  async mount(body, until) {
    const list = group();
    const draw = (/** @type {{events: Decision[]}} */ { events }) =>
      fill(list, ...runsOf(events).map(({ decision, count }) => item(decision, count)));
    if (currentRoom()) await poll(roomPath(state.room, `/events?last=${LATEST}&types=heard,ignored`), draw, until);
    fill(
      body,
      note("Newest first. The words of speech that was not for it are not kept, unless the owner has turned that on."),
      list,
      note("If what you said is not listed, it heard no words. Come closer, and see that you are not muted."),
      button("Change when it answers", () => openSheet(listeningPanel)),
      button("Check this device", () => openSheet(checkPanel)),
    );
  },
};
