// The box's health, and which of its parts are local.

/** @import { Panel } from "../sheet.js" */
import { refresh } from "../../box/health.js";
import { BOX_DOWN, quoted } from "../../faults.js";
import { capitalised, roomTitle, state, watch } from "../../state.js";
import { badge, group, heading, note, row, titled } from "../controls.js";
import { fill, h } from "../dom.js";

const PARTS = /** @type {const} */ ([
  ["livekit", "Media server"],
  ["agent", "Assistant"],
  ["llm", "Language model"],
]);

/** @param {string} text */
const warning = (text) => h("p", { className: "callout" }, quoted(text));

/** @param {HTMLElement} body */
function draw(body) {
  if (!state.status || !state.reachable) return fill(body, warning(`${BOX_DOWN.title}. ${BOX_DOWN.remedy}`));
  const { parts, problems, warnings = [], notice, backends = {}, version, ca_fingerprint: fingerprint } = state.status;
  const engines = Object.entries(backends);
  const leaking = state.rooms.filter((room) => room.leaves_lan.length > 0).map(({ name }) => roomTitle(name));
  fill(
    body,
    ...[...problems, ...warnings].map(warning),
    notice && warning(notice),
    group(
      ...PARTS.map(([part, name]) => row(titled(name), parts[part] ? badge("Running", "good") : badge("Down", "bad"))),
    ),
    engines.length > 0 && heading("Where your words go, unless a room chooses"),
    group(
      ...engines.map(([job, { name, local }]) =>
        row(titled(capitalised(job), name), local ? badge("Local", "good") : badge("Cloud")),
      ),
    ),
    engines.length > 0 &&
      note(
        leaking.length > 0
          ? `Sound or words leave your network from: ${leaking.join(", ")}.`
          : engines.every(([, { local }]) => local)
            ? "Every room is heard and answered on your own network."
            : "The parts marked Cloud send sound or words out of your network.",
      ),
    heading("About"),
    group(row(titled("Version", version)), fingerprint && row(titled("Certificate fingerprint", fingerprint))),
  );
}

/** @type {Panel} */
export const boxPanel = {
  title: "The box",
  mount(body, until) {
    watch(
      () => [state.status, state.reachable, state.rooms],
      () => draw(body),
      until,
    );
    refresh();
  },
};
