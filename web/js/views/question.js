// A tool's question. It stands above the message box, outside the conversation, so that scrolling cannot hide it.

/** @import { ToolEvent } from "../types.js" */
import { settle } from "../browser/taps.js";
import { confirmCall } from "../call/turns.js";
import { humanised, isPaired, state, toast, update, watch } from "../state.js";
import { attempt } from "./controls.js";
import { byId, fill, h } from "./dom.js";
import { isSheetOpen } from "./sheet.js";
import { structured } from "./shown.js";

/** A question that is put again keeps its call's id. @param {ToolEvent | undefined} call */
const keyOf = (call) => call && `${call.call_id} ${call.offset}`;

const openQuestion = () =>
  state.openCalls.find((call) => isPaired() && call.status === "awaiting" && keyOf(call) !== state.answered);

/** Empty if none is open. */
export function questionText() {
  const call = openQuestion();
  return call ? call.question || `${humanised(call.name)}?` : "";
}

/** @param {boolean} yes */
async function answer(yes) {
  const call = openQuestion();
  if (!call) return;
  update({ answered: keyOf(call) });
  try {
    await confirmCall(call.call_id, yes);
  } catch (error) {
    if (state.answered === keyOf(call)) update({ answered: "" });
    throw error;
  }
}

export function mountQuestion() {
  const [card, yes, no] = [byId("question"), byId("yes"), byId("no")];
  yes.onclick = () => attempt(() => answer(true));
  no.onclick = () => attempt(() => answer(false));
  watch(
    () => [keyOf(openQuestion())],
    () => {
      const call = openQuestion();
      if (!call && card.contains(document.activeElement)) byId("scroller").focus();
      card.hidden = !call;
      byId("room").classList.toggle("asking", Boolean(call));
      // The spoken question may cut the arguments short.
      fill(byId("question-text"), call && h("p", { dir: "auto" }, questionText()), structured(call?.arguments));
      if (!call) return;
      settle(yes, no);
      yes.scrollIntoView({ block: "nearest" });
      if (isSheetOpen()) toast("A question is waiting. Close this to answer it.");
    },
  );
}
