// Giving the box a pairing code.

import { deviceLabel } from "../browser/platform.js";
import { state, toast, update } from "../state.js";
import { api } from "./api.js";
import { refresh } from "./health.js";

/** An installed app cannot be opened by a link, so a whole link may be pasted. @param {string} typed */
const codeIn = (typed) => typed.split("#").at(-1)?.trim();

/** @param {string} code @param {{name: string, room: string | undefined, stays: boolean}} about */
export async function pair(code, about) {
  const { device, room } = await api("POST", "/api/pair", {
    code: codeIn(code),
    ...about,
    label: deviceLabel(),
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  const staysIn = about.stays ? room : "";
  update({ me: null, deviceId: device.id, room: room ?? "", staysIn, pairingReason: "", screen: "room" });
  await refresh();
}

/** For a device that is paired already: an owner's code makes it an owner's. @param {string} code */
export async function promote(code) {
  if (state.me?.role === "owner") return toast("This device is an owner’s already.");
  const { device } = await api("POST", "/api/pair", { code: codeIn(code) });
  await refresh();
  toast(device.role === "owner" ? "This device is now an owner’s." : "This device is paired already.");
}
