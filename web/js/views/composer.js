// The box to type in, and the photo that goes with the next question.

import { downscaled } from "../browser/photo.js";
import { sendTyped } from "../call/typing.js";
import { myName, state, update, watch } from "../state.js";
import { attempt } from "./controls.js";
import { showLatest } from "./conversation.js";
import { byId } from "./dom.js";

const draft = byId("draft", HTMLInputElement);

export const hasDraft = () => draft.value !== "" || state.photo !== null;

export function mountComposer() {
  let handedBack = "";
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    const text = draft.value.trim();
    if (!text) return draft.focus();
    draft.value = "";
    showLatest();
    attempt(() =>
      sendTyped(text).catch((error) => {
        handedBack = text;
        if (state.screen === "room") draft.value = `${text} ${draft.value}`.trim();
        throw error;
      }),
    );
  };

  // A message that seemed lost has arrived after all, and must not be sent twice.
  watch(
    () => [state.arrived],
    () => {
      const { text, speaker } = state.arrived ?? {};
      if (!handedBack || text !== handedBack || speaker !== myName()) return;
      if (draft.value === handedBack) draft.value = "";
      handedBack = "";
      update({ toast: null });
    },
  );

  const file = byId("photo-file", HTMLInputElement);
  /** @param {File | undefined} picture */
  const attach = (picture) => picture && attempt(async () => update({ photo: await downscaled(picture) }));
  byId("attach").onclick = () => file.click();
  file.onchange = async () => {
    await attach(file.files?.[0]);
    file.value = ""; // So that the same picture can be chosen again.
  };
  draft.onpaste = (event) => attach(event.clipboardData?.files[0]);
  byId("remove-photo").onclick = () => {
    update({ photo: null });
    byId("attach").focus();
  };

  watch(
    () => [state.photo],
    () => {
      const view = byId("attachment-view", HTMLImageElement);
      if (state.photo) view.src = state.photo;
      else view.removeAttribute("src");
      byId("attachment").hidden = !state.photo;
    },
  );
}
