// The latest change that can be taken back. Undoing it brings up the one before.

import { undoLatest } from "../box/undo.js";
import { settle } from "../browser/taps.js";
import { state, update, watch } from "../state.js";
import { attempt } from "./controls.js";
import { byId, keepInReach, setText } from "./dom.js";

export function mountUndoBar() {
  const [bar, undo] = [byId("undo-bar"), byId("undo", HTMLButtonElement)];
  const dismiss = () => update({ undoable: [] });
  keepInReach(bar, "#sheet");
  byId("dismiss-undo").onclick = dismiss;
  undo.onclick = async () => {
    undo.disabled = true;
    await attempt(undoLatest);
    undo.disabled = false;
  };
  watch(
    () => [state.undoable.at(-1)],
    () => {
      const latest = state.undoable.at(-1);
      setText(byId("undo-text"), latest?.text ?? "");
      bar.hidden = !latest;
      if (latest) settle(undo);
    },
  );
  watch(() => [state.screen, state.me?.role], dismiss);
}
