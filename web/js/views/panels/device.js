// One paired device: whose it is, what it is called, and where it stays.

/** @import { Device } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { refresh } from "../../box/health.js";
import { promote } from "../../box/pairing.js";
import { roomTitle, state, toast } from "../../state.js";
import { group, heading, nameForm, note, select, textForm } from "../controls.js";
import { fill } from "../dom.js";

/** @param {Pick<Device, "id">} device */
export const devicePath = ({ id }) => `/api/devices/${encodeURIComponent(id)}`;

/** @param {Omit<Device, "paired_at" | "last_seen">} device @returns {Panel} */
export const devicePanel = (device) => ({
  title: "Name of the device",
  mount(body) {
    /** @param {Partial<Device>} changes */
    const change = async (changes) => {
      await api("PATCH", devicePath(device), changes);
      toast("Saved");
      refresh();
    };
    /** @type {[string, string][]} */
    const rooms = state.rooms.map(({ name }) => [name, roomTitle(name)]);
    const stay = (/** @type {string} */ room) => change({ stays_in: room || null });
    const isOwner = state.me?.role === "owner";
    const mayStay = isOwner && device.role !== "owner";
    fill(
      body,
      heading("Whose it is"),
      nameForm("Person", device.name, (name) => change({ name })),
      heading("Which of theirs"),
      nameForm("Device", device.label ?? "", (label) => change({ label })),
      mayStay && group(select("Stays in", [["", "No room"], ...rooms], device.stays_in ?? "", stay)),
      mayStay && note("While that room is limited, this device has a guest’s rights."),
      !isOwner && heading("Make it an owner’s"),
      !isOwner && textForm("An owner’s pairing code", "Use", 200, promote),
    );
  },
});
