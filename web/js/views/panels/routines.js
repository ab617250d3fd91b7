// Routines: a phrase or a time that stands for a list of requests.

/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { roomTitle, state } from "../../state.js";
import { attempt, button, dangerButton, group, iconButton, note, row, titled } from "../controls.js";
import { dayPicker, daysChosen } from "../days.js";
import { fill, h } from "../dom.js";

/** @typedef {{id?: string, phrase: string, steps: string[], at: string | null, days: number[], room: string | null}} Routine */

/** @type {Panel} */
export const routinesPanel = {
  title: "Routines",
  async mount(body) {
    /** @param {Routine} routine */
    const edit = (routine) => {
      const phrase = h("input", {
        defaultValue: routine.phrase,
        required: true,
        maxLength: 64,
        placeholder: "Good morning",
      });
      const steps = h("textarea", { defaultValue: routine.steps.join("\n"), required: true, rows: 5, dir: "auto" });
      const at = h("input", { type: "time", defaultValue: routine.at ?? "" });
      const days = dayPicker(routine.days);
      const room = routine.room ?? state.room;
      const submit = h("button", { className: "button primary" }, "Save");
      const form = h(
        "form",
        { className: "stack" },
        h("label", { className: "field" }, "When somebody says", phrase),
        h("label", { className: "field" }, "Do these, one request to a line", steps),
        h("label", { className: "field" }, `Also at this time, in ${roomTitle(room)}`, at),
        days,
        submit,
        button("Cancel", list, "quiet"),
      );
      form.onsubmit = (event) => {
        event.preventDefault();
        const lines = steps.value.split("\n").filter((line) => line.trim());
        const saved = {
          phrase: phrase.value,
          steps: lines,
          at: at.value || null,
          days: daysChosen(days),
          room: at.value ? room : null,
        };
        submit.disabled = true;
        attempt(() =>
          api(routine.id ? "PUT" : "POST", `/api/routines${routine.id ? `/${routine.id}` : ""}`, saved).then(list),
        ).then(() => {
          submit.disabled = false;
        });
      };
      fill(body, form);
      phrase.focus();
    };
    const list = async () => {
      /** @type {{routines: Routine[]}} */
      const { routines } = await api("GET", "/api/routines");
      const rows = routines.map((routine) =>
        row(
          titled(routine.phrase, [routine.at, ...routine.steps].filter(Boolean).join(" · ")),
          iconButton("edit", `Edit ${routine.phrase}`, () => edit(routine)),
          dangerButton("Delete", "Really delete?", () => api("DELETE", `/api/routines/${routine.id}`).then(list)),
        ),
      );
      const blank = { phrase: "", steps: [], at: null, days: [0, 1, 2, 3, 4, 5, 6], room: null };
      fill(
        body,
        group(...rows),
        note("A routine runs ordinary requests, and gives one answer. One that needs a yes still asks."),
        button("New routine", () => edit(blank), "primary"),
      );
    };
    await list();
  },
};
