// For the owner: the paired devices, and a code for one more.

/** @import { Device, Role } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { copy } from "../../browser/share.js";
import { capitalised, roomTitle, shortTime, state, toast } from "../../state.js";
import { button, dangerButton, group, heading, iconButton, note, row, select, textForm, titled } from "../controls.js";
import { fill, h } from "../dom.js";
import { Rows } from "../rows.js";
import { openSheet } from "../sheet.js";
import { devicePanel, devicePath } from "./device.js";

const POLL_MS = 2000;

/** @type {Panel} */
export const devicesPanel = {
  title: "Devices",
  async mount(body, until) {
    const invitation = h("div", { className: "stack" });
    /** @type {Device[]} */
    let known = [];
    /** @type {Role} */
    let role = "member";

    /** @param {Device} device */
    const item = (device) => {
      const mine = device.id === state.me?.device?.id;
      const words = h("span", { className: "titled" });
      const revoke = () => api("DELETE", devicePath(device)).then(load);
      const rename = iconButton("edit", "", () => openSheet(devicePanel(device)));
      /** @param {Device} latest */
      const show = (latest) => {
        device = latest;
        const name = [device.name, device.label].filter(Boolean).join(" · ");
        const seen = mine ? "this device" : `seen ${shortTime(device.last_seen ?? device.paired_at)}`;
        const about = [capitalised(device.role), device.stays_in && `stays in ${roomTitle(device.stays_in)}`, seen];
        fill(words, ...titled(name, about.filter(Boolean).join(" · ")).children);
        rename.setAttribute("aria-label", `Rename ${name}`);
      };
      return { element: row(words, rename, !mine && dangerButton("Revoke", "Really revoke?", revoke)), show };
    };
    const rows = new Rows(group(), item, "Revoked");

    const load = async () => {
      /** @type {{devices: Device[]}} */
      const { devices } = await api("GET", "/api/devices");
      const added = devices.find(({ id }) => !known.some((device) => device.id === id));
      if (added && added.label !== "API key" && known.length > 0) {
        toast(`${added.name} is paired.`);
        offer();
      }
      known = devices;
      rows.show(devices);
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

    const key = h("div", { className: "stack" });
    /** @param {string} name */
    const makeKey = async (name) => {
      const made = await api("POST", "/api/keys", { name });
      fill(
        key,
        h("code", { className: "key" }, made.key),
        button("Copy key", () => copy(made.key, "Key copied")),
        note("It is shown only now."),
      );
      await load();
    };

    offer();
    await load();
    if (until.aborted) return;
    fill(
      body,
      rows.element,
      heading("Pair another device"),
      invitation,
      heading("A member’s key for a program"),
      textForm("The program’s name", "Make key", 64, makeKey),
      key,
    );
    const timer = setInterval(() => load().catch(() => {}), POLL_MS);
    until.addEventListener("abort", () => clearInterval(timer));
  },
};
