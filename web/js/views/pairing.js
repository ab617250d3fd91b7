// The first screen of a new device: a name, a room, and the code if the link did not bring one.

import { ApiError, messageOf } from "../box/api.js";
import { refresh } from "../box/health.js";
import { pair } from "../box/pairing.js";
import { roomCalled, roomTitle, state, update, watch } from "../state.js";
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
    byId("pairing-lead").textContent = (needed && state.pairingReason) || hint;
  };
  watch(
    () => [state.screen, state.me === null],
    () => {
      if (state.screen === "room") code.value = "";
      askForCode(!code.value);
      // A link may have spelt it better than its id does.
      room.value =
        state.linked?.name === state.room && state.linked.typed !== state.room
          ? state.linked.typed
          : roomTitle(state.room);
      byId("pairing-skip").hidden = state.me === null;
    },
  );
  byId("pairing-skip").onclick = () => {
    update({ screen: "room", pairingReason: "" });
    refresh();
  };

  byId("pairing-form").onsubmit = async (event) => {
    event.preventDefault();
    byId("pairing-error").textContent = "";
    submit.disabled = true;
    const stays = byId("pairing-stays", HTMLInputElement).checked;
    try {
      if (!name.value.trim()) throw new Error("Type your name first.");
      const where = roomCalled(room.value.trim()) || (stays ? room.placeholder : undefined);
      await pair(code.value, { name: name.value.trim(), room: where, stays });
    } catch (error) {
      byId("pairing-error").textContent = messageOf(error);
      if (error instanceof ApiError && error.code === "wrong_code") askForCode(true);
    } finally {
      submit.disabled = false;
    }
  };
}
