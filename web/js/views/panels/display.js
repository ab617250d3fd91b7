// How the page looks on this device.

/** @import { Panel } from "../sheet.js" */
import { platform } from "../../browser/platform.js";
import { howToStayAwake } from "../../faults.js";
import { capitalised, state, update, watch } from "../../state.js";
import { button, group, heading, radio, titled, toggle } from "../controls.js";
import { fill, h } from "../dom.js";
import { closeSheet } from "../sheet.js";
import { dim } from "../wall.js";

const THEMES = /** @type {const} */ (["auto", "light", "dark"]);

/** @type {Panel} */
export const displayPanel = {
  title: "Display",
  mount(body, until) {
    const advice = h("p", { className: "callout" }, howToStayAwake(platform));
    const advise = () => advice.toggleAttribute("hidden", !(state.dimWhenQuiet && state.screenMaySleep));
    watch(() => [state.dimWhenQuiet, state.screenMaySleep], advise, until);
    const themes = THEMES.map((theme) => {
      const label = titled(theme === "auto" ? "As the system" : capitalised(theme));
      return radio("theme", theme, state.theme === theme, () => update({ theme }), label);
    });
    fill(
      body,
      h("div", { className: "group", role: "radiogroup", "aria-label": "Theme" }, ...themes),
      group(
        toggle("Show latency", "The wait for each answer, and the connection’s quality.", state.showLatency, (on) =>
          update({ showLatency: on }),
        ),
      ),
      heading("On the wall"),
      group(
        toggle(
          "Dim when quiet",
          "Keep the screen on, and show a clock after a quiet minute.",
          state.dimWhenQuiet,
          (on) => update({ dimWhenQuiet: on }),
        ),
      ),
      button("Show the clock now", () => {
        closeSheet();
        dim();
      }),
      advice,
    );
  },
};
