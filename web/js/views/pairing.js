// The first screen of a new device: a name, a room, and the code if the link did not bring one.

import { ApiError, api, messageOf } from "../box/api.js";
import { refresh } from "../box/health.js";
import { roomTitle, state, update, watch } from "../state.js";
import { byId } from "./dom.js";

/** @param {string} linkedCode */
export function mountPairing(linkedCode) {
  const code = byId("pairing-code", HTMLInputElement);
  const name = byId("pairing-name", HTMLInputElement);
  const room = byId("pairing-room", HTMLInputElement);
  const submit = byId("pair", HTMLButtonElement);
  code.value = linkedCode;

  /** @param {boolean} needed */
  const askForCode = (needed) => {
    byId("pairing-code-field").hidden = !needed;
    const hint = needed
      ? "Type the code from “roomtone pair” on the box, or from Devices on the owner’s phone."
      : "Tell the assistant who you are and where you are.";
    byId("pairing-lead").textContent = state.pairingReason || hint;
  };
  watch(
    () => [state.screen],
    () => {
      if (state.screen === "room") code.value = "";
      askForCode(!code.value);
      room.value = roomTitle(state.room);
      byId("pairing-skip").hidden = state.me === null;
    },
  );
  byId("pairing-skip").onclick = () => {
    update({ screen: "room" });
    refresh();
  };

  byId("pairing-form").onsubmit = async (event) => {
    event.preventDefault();
    byId("pairing-error").textContent = "";
    submit.disabled = true;
    const stays = byId("pairing-stays", HTMLInputElement).checked;
    try {
      const paired = await api("POST", "/api/pair", {
        // An installed app cannot be opened by a link, so a whole link may be pasted.
        code: code.value.split("#").at(-1)?.trim(),
        name: name.value.trim(),
        room: room.value.trim() || (stays ? room.placeholder : undefined),
        stays,
        time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      });
      const staysIn = stays ? paired.room : "";
      update({ me: null, room: paired.room ?? "", staysIn, pairingReason: "", screen: "room" });
      await refresh();
    } catch (error) {
      byId("pairing-error").textContent = messageOf(error);
      if (error instanceof ApiError && error.code === "wrong_code") askForCode(true);
    } finally {
      submit.disabled = false;
    }
  };
}
