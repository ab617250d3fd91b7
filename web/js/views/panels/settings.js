// The menu of everything else.

/** @import { Panel } from "../sheet.js" */
import { canInstall, install } from "../../browser/install.js";
import { platform } from "../../browser/platform.js";
import { isPaired, roomTitle, state, update } from "../../state.js";
import { button, group, heading, note } from "../controls.js";
import { fill } from "../dom.js";
import { backendsPanel } from "./backends.js";
import { boxPanel } from "./box.js";
import { checkPanel } from "./check.js";
import { devicePanel } from "./device.js";
import { devicesPanel } from "./devices.js";
import { displayPanel } from "./display.js";
import { historyPanel } from "./history.js";
import { link } from "./link.js";
import { listeningPanel } from "./listening.js";
import { listsPanel } from "./lists.js";
import { memoriesPanel } from "./memories.js";
import { musicPanel } from "./music.js";
import { noticesPanel } from "./notices.js";
import { personaPanel } from "./persona.js";
import { routinesPanel } from "./routines.js";
import { setupPanel } from "./setup.js";
import { soundPanel } from "./sound.js";
import { voicesPanel } from "./voices.js";
import { whyPanel } from "./why.js";

function installation() {
  if (canInstall()) return button("Install as an app", install);
  if (platform.system !== "ios" || platform.installed) return null;
  return note(
    "To install roomtone, tap Share, then Add to Home Screen. The app may ask for a pairing code of its own.",
  );
}

/** @type {Panel} */
export const settingsPanel = {
  title: "Settings",
  mount(body) {
    const paired = isPaired();
    const device = state.me?.device;
    const warnings = state.status?.warnings?.length ?? 0;
    fill(
      body,
      paired && heading(roomTitle(state.room)),
      paired &&
        group(
          link("microphone", listeningPanel),
          link("help", whyPanel),
          link("voice", voicesPanel),
          link("face", personaPanel),
          link("cloud", backendsPanel),
          link("bubble", historyPanel),
        ),
      heading("This device"),
      group(
        link("volume", soundPanel),
        link("moon", displayPanel),
        paired && device && link("bell", noticesPanel),
        link("pulse", checkPanel),
        paired && device && link("edit", devicePanel(device)),
      ),
      paired && heading("Household"),
      paired &&
        group(
          link("list", listsPanel),
          link("bookmark", memoriesPanel),
          link("note", musicPanel),
          link("play", routinesPanel),
          state.me?.role === "owner" && link("tool", setupPanel),
          state.me?.role === "owner" && link("phone", devicesPanel),
          link("home", boxPanel, warnings > 0 ? `${warnings} ${warnings > 1 ? "warnings" : "warning"}` : undefined),
        ),
      !paired &&
        note(
          `${device ? "The owner has limited this room" : "You are a guest"}. You can talk, and set timers of your own.`,
        ),
      !paired && button(device ? "Use an owner’s code" : "Pair this device", () => update({ screen: "pairing" })),
      installation(),
    );
  },
};
