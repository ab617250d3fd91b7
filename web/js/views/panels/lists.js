// The household's lists.

/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { poll } from "../../box/poll.js";
import { capitalised, roomTitle } from "../../state.js";
import { attempt, dangerButton, group, iconButton, note, select, textForm, titled } from "../controls.js";
import { fill, h } from "../dom.js";

/** @typedef {{id: string, text: string, done: boolean}} Item */

// The box keeps no empty list, so these are offered anyway.
const USUAL = ["shopping", "to-do"];
const NEW_LIST = "";
const MOST_CHARACTERS = 200;

/** @param {string} name */
const listTitle = (name) => (USUAL.includes(name) ? capitalised(name) : roomTitle(name));

let chosen = "shopping";

class ListEditor {
  /** @type {Map<string, Item[]>} */
  #lists = new Map();
  #chooser = group();
  #items = group();
  #footer = h("div", { className: "stack" });
  #editing = false;
  #name = h("input", { maxLength: 64, placeholder: "Name of the list", "aria-label": "Name of the list" });
  #naming = h("div", { className: "inline" }, this.#name);
  #adder = textForm("Add an item", "Add", MOST_CHARACTERS, (text) => this.#add(text));
  #reload = async () => {};

  /** @param {HTMLElement} body @param {AbortSignal} until */
  async mount(body, until) {
    const take = (/** @type {{lists: Record<string, Item[]>}} */ { lists }) => {
      this.#lists = new Map(Object.entries(lists));
      if (!this.#editing) this.#draw();
    };
    this.#reload = await poll("/api/lists", take, until);
    fill(body, this.#chooser, this.#naming, this.#adder, this.#items, this.#footer);
  }

  /** @param {string} method @param {string[]} path @param {object} [body] */
  #change(method, path, body) {
    this.#editing = false;
    return api(method, `/api/lists/${path.map(encodeURIComponent).join("/")}`, body).finally(this.#reload);
  }

  /** @param {string} text */
  async #add(text) {
    const list = chosen || this.#name.value.trim();
    // A browser would read dots as steps in the path.
    if (/^\.*$/.test(list)) throw new Error("Give the list a name first.");
    const { id } = await this.#change("POST", [list], { text });
    // The box spells the name its own way.
    chosen = [...this.#lists].find(([, items]) => items.some((item) => item.id === id))?.[0] ?? chosen;
    this.#name.value = "";
    this.#draw();
  }

  #draw() {
    this.#editing = false;
    const names = new Set([...USUAL, ...this.#lists.keys(), chosen].filter(Boolean));
    /** @type {[string, string][]} */
    const options = [...names].map((name) => [name, listTitle(name)]);
    const choose = (/** @type {string} */ name) => {
      chosen = name;
      this.#draw();
    };
    const items = this.#lists.get(chosen) ?? [];
    fill(this.#chooser, select("List", [...options, [NEW_LIST, "A new list"]], chosen, choose));
    this.#naming.hidden = chosen !== NEW_LIST;
    fill(this.#items, ...items.map((item) => this.#row(item)));
    fill(
      this.#footer,
      items.length > 0
        ? dangerButton("Clear this list", "Clear it for everyone?", () => this.#change("DELETE", [chosen]))
        : note("Nothing here yet. You can also say “add milk to my shopping list”."),
    );
  }

  /** @param {Item} item */
  #row({ id, text, done }) {
    const tick = h("input", { type: "checkbox", checked: done, "data-key": id });
    tick.onchange = () => attempt(() => this.#change("PATCH", [chosen, id], { done: tick.checked }));
    const edit = () => {
      this.#editing = true;
      const save = (/** @type {string} */ words) => this.#change("PATCH", [chosen, id], { text: words });
      const form = textForm("Item", "Save", MOST_CHARACTERS, save, text);
      row.replaceWith(form);
      form.querySelector("input")?.focus();
    };
    const row = h(
      "div",
      { className: "split" },
      h("label", { className: "row choice" }, tick, titled(text)),
      iconButton("edit", `Edit ${text}`, edit),
      iconButton("close", `Remove ${text}`, () => this.#change("DELETE", [chosen, id])),
    );
    return row;
  }
}

/** @type {Panel} */
export const listsPanel = { title: "Lists", mount: (body, until) => new ListEditor().mount(body, until) };
