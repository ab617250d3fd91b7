// One timer, alarm or reminder: pause it, skip it, or choose the days on which it repeats.

/** @import { Timer } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { changeTimer } from "../../box/timers.js";
import { daysOf, repeatText, ruleFor, timerName } from "../../countdown.js";
import { shortTime, state, watch } from "../../state.js";
import { button, group, heading, note, row, titled } from "../controls.js";
import { dayPicker, daysChosen } from "../days.js";
import { fill } from "../dom.js";

/** @param {HTMLElement} body @param {Timer | undefined} timer */
function draw(body, timer) {
  if (!timer) return fill(body, note("It is no longer set."));
  const days = dayPicker(daysOf(timer.repeat) ?? []);
  const repeat = () => changeTimer(timer, "Changed", { repeat: ruleFor(daysChosen(days), timer.repeat) });
  fill(
    body,
    group(row(titled(timer.paused ? "Paused" : `Rings next ${shortTime(timer.due)}`, repeatText(timer.repeat)))),
    button(timer.paused ? "Resume" : "Pause", () =>
      changeTimer(timer, timer.paused ? "Resumed" : "Paused", { paused: !timer.paused }),
    ),
    timer.repeat !== null && button("Skip the next one", () => changeTimer(timer, "Skipped once", { skip: "next" })),
    ...(timer.kind === "timer" ? [] : [heading("Repeat"), days, button("Repeat on these days", repeat)]),
  );
}

/** @param {Timer} timer @returns {Panel} */
export const timerPanel = (timer) => ({
  title: timerName(timer),
  compact: true,
  mount(body, until) {
    const current = () => state.timers.find(({ id }) => id === timer.id);
    watch(
      () => [JSON.stringify(current())],
      () => draw(body, current()),
      until,
    );
  },
});
