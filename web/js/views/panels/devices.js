// For the owner: the paired devices, and a code for one more.

/** @import { Device, Role } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { copy } from "../../browser/share.js";
import { capitalised, state, toast } from "../../state.js";
import { shortTime } from "../bubble.js";
import { button, dangerButton, group, heading, note, row, select, titled } from "../controls.js";
import { fill, h } from "../dom.js";

const POLL_MS = 2000;

/** @type {Panel} */
export const devicesPanel = {
  title: "Devices",
  async mount(body, until) {
    const [list, invitation] = [group(), h("div", { className: "stack" })];
    /** @type {Device[]} */
    let known = [];
    /** @type {Role} */
    let role = "member";

    /** @param {Device} device */
    const item = (device) => {
      const mine = device.id === state.me?.device?.id;
      const seen = mine ? "this device" : `seen ${shortTime(device.last_seen ?? device.paired_at)}`;
      const revoke = () => api("DELETE", `/api/devices/${encodeURIComponent(device.id)}`).then(load);
      return row(
        titled(device.name, `${capitalised(device.role)} · ${seen}`),
        !mine && dangerButton("Revoke", "Really revoke?", revoke),
      );
    };

    const load = async () => {
      /** @type {{devices: Device[]}} */
      const { devices } = await api("GET", "/api/devices");
      const added = devices.find(({ id }) => !known.some((device) => device.id === id));
      // Drawn only when the set changes, so that a button waiting for its second tap is left alone.
      if (!added && devices.length === known.length) return;
      if (added && known.length > 0) {
        toast(`${added.name} is paired.`);
        offer();
      }
      known = devices;
      fill(list, ...devices.map(item));
    };

    const invite = async () => {
      const { code, url, qr, expires_at: expiry } = await api("POST", "/api/pairing-codes", { role });
      const copyLink = button("Copy link", () => copy(url, "Link copied"));
      fill(
        invitation,
        h(
          "div",
          { className: "invitation" },
          h("img", { src: qr, alt: "QR code of the pairing link" }),
          h("code", {}, code),
          note(`Scan it with the other device, or type it there. It works once, until ${shortTime(expiry)}.`),
        ),
        copyLink,
      );
      copyLink.focus();
    };

    const offer = () => {
      /** @type {[Role, string][]} */
      const roles = [
        ["member", "Member"],
        ["owner", "Owner"],
      ];
      const chooseRole = (/** @type {string} */ value) => {
        role = /** @type {Role} */ (value);
      };
      fill(
        invitation,
        group(select("It will be", roles, role, chooseRole)),
        button("Show a pairing code", invite, "primary"),
      );
    };

    offer();
    await load();
    if (until.aborted) return;
    fill(body, list, heading("Pair another device"), invitation);
    const timer = setInterval(() => load().catch(() => {}), POLL_MS);
    until.addEventListener("abort", () => clearInterval(timer));
  },
};
