// How the assistant behaves in this room: a built-in persona, or the household's own words.

/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { changeRoom } from "../../box/rooms.js";
import { currentRoom, toast, watch } from "../../state.js";
import { attempt, heading, note, radio, titled } from "../controls.js";
import { fill, h, setText } from "../dom.js";

const DEFAULT_PERSONA = "helpful";

/** @type {Panel} */
export const personaPanel = {
  title: "Persona",
  async mount(body, until) {
    /** @type {{personas: {id: string, name: string, text: string}[]}} */
    const { personas } = await api("GET", "/api/personas");
    const chosen = () => currentRoom()?.persona || DEFAULT_PERSONA;
    const isOwn = () => !personas.some(({ id }) => id === chosen());

    const choices = h("div", { className: "group", role: "radiogroup", "aria-label": "Personas" });
    const own = h("textarea", {
      rows: 3,
      maxLength: 2000,
      dir: "auto",
      value: isOwn() ? chosen() : "",
      placeholder: "You help in the kitchen. Use metric measures.",
      "aria-label": "Your own persona",
    });
    /** @param {string | null} persona */
    const choose = (persona) =>
      changeRoom({ persona }, { undoable: isOwn() && persona !== chosen() ? "Replaced your own persona" : undefined });
    const unsaved = h("p", { className: "note error", role: "status" });
    const mark = () =>
      setText(unsaved, own.value.trim() && own.value.trim() !== chosen() ? "These words are not in use." : "");
    own.oninput = mark;
    const form = h(
      "form",
      { className: "stack" },
      own,
      h("button", { className: "button" }, "Use these words"),
      unsaved,
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      attempt(() => choose(own.value.trim() || null).then(() => toast("Saved")));
    };

    let saved = own.value;
    const draw = () => {
      // Words that are being written stay. Others follow an Undo, or a change on another device.
      if (isOwn() && own.value.trim() === saved) own.value = chosen();
      if (isOwn()) saved = chosen();
      mark();
      fill(
        choices,
        ...personas.map(({ id, name, text }) =>
          radio("persona", id, id === chosen(), () => choose(id), titled(name, text || "Short, plain answers.")),
        ),
        isOwn() && radio("persona", "own", true, () => {}, titled("Your own", chosen())),
      );
    };
    watch(() => [chosen()], draw, until);
    fill(body, choices, heading("Write your own"), form, note("Upgrades never change your own words."));
  },
};
