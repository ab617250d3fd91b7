// The household's lists.

/** @import { Panel } from "../sheet.js" */
import { ApiError, api } from "../../box/api.js";
import { poll } from "../../box/poll.js";
import { changeUndoably } from "../../box/undo.js";
import { capitalised, titleOf } from "../../state.js";
import { dangerButton, group, iconButton, note, saving, select, textForm } from "../controls.js";
import { fill, h, setText } from "../dom.js";
import { Rows } from "../rows.js";

/** @typedef {{id: string, text: string, done: boolean}} Item */

// The box keeps no empty list, so these are offered anyway.
const USUAL = ["shopping", "to-do"];
const NEW_LIST = "";
const MOST_CHARACTERS = 200;

/** @param {string[]} steps */
const path = (...steps) => `/api/lists/${steps.map(encodeURIComponent).join("/")}`;

let chosen = "shopping";

class ListEditor {
  /** @type {Map<string, Item[]>} */
  #lists = new Map();
  /** Those of emptied lists are kept, for the next item. @type {Map<string, string>} */
  #titles = new Map();
  #chooser = group();
  #offered = "";
  #rows = this.#newRows();
  #name = h("input", { maxLength: 64, placeholder: "Name of the list", "aria-label": "Name of the list" });
  #naming = h("div", { className: "inline" }, this.#name);
  #adder = textForm("Add an item", "Add", MOST_CHARACTERS, (text) => this.#add(text));
  #clearer = this.#newClearer();
  #hint = note("Nothing here yet. You can also say “add milk to my shopping list”.");
  #reload = async () => {};

  /** @param {HTMLElement} body @param {AbortSignal} until */
  async mount(body, until) {
    /** @param {{lists: Record<string, Item[]>, titles?: Record<string, string>}} answer */
    const take = ({ lists, titles = {} }) => {
      this.#lists = new Map(Object.entries(lists));
      for (const [name, title] of Object.entries(titles)) this.#titles.set(name, title);
      this.#draw();
    };
    this.#reload = await poll("/api/lists", take, until);
    fill(body, this.#chooser, this.#naming, this.#adder, this.#rows.element, this.#clearer, this.#hint);
  }

  #newRows() {
    return new Rows(group(), (/** @type {Item} */ item) => this.#row(item), "Removed");
  }

  #newClearer() {
    return dangerButton("Clear this list", "Clear it for everyone?", () => this.#clear());
  }

  #items() {
    return this.#lists.get(chosen) ?? [];
  }

  /** @param {string} name */
  #title(name) {
    return this.#titles.get(name) ?? (USUAL.includes(name) ? capitalised(name) : titleOf(name));
  }

  /** @param {string} name */
  #choose(name) {
    chosen = name;
    // A first tap on Clear was meant for the list before.
    const [rows, clearer] = [this.#newRows(), this.#newClearer()];
    this.#clearer.replaceWith(clearer);
    this.#clearer = clearer;
    this.#rows.element.replaceWith(rows.element);
    this.#rows = rows;
    this.#draw();
  }

  /** @param {string} text */
  async #add(text) {
    const list = this.#titles.get(chosen) ?? (chosen || this.#name.value.trim());
    // A browser would read dots as steps in the path.
    if (/^\.*$/.test(list)) throw new Error("Give the list a name first.");
    const { id } = await api("POST", path(list), { text }).finally(this.#reload);
    // The box spells the name its own way.
    const [name = chosen] = [...this.#lists].find(([, items]) => items.some((item) => item.id === id)) ?? [];
    if (chosen === NEW_LIST) this.#choose(name);
    this.#name.value = "";
    this.#rows.tidy(this.#items());
  }

  async #clear() {
    await changeUndoably(`Cleared ${this.#title(chosen)}`, "DELETE", path(chosen)).finally(this.#reload);
    this.#rows.tidy(this.#items());
  }

  #draw() {
    const names = new Set([...USUAL, ...this.#lists.keys(), chosen].filter(Boolean));
    /** @type {[string, string][]} */
    const options = [...names].map((name) => [name, this.#title(name)]);
    // Drawing it again would close its menu.
    if (this.#offered !== JSON.stringify([options, chosen])) {
      this.#offered = JSON.stringify([options, chosen]);
      const choose = (/** @type {string} */ name) => this.#choose(name);
      fill(this.#chooser, select("List", [...options, [NEW_LIST, "A new list"]], chosen, choose));
    }
    this.#naming.hidden = chosen !== NEW_LIST;
    this.#rows.show(this.#items());
    this.#clearer.hidden = this.#items().length === 0;
    this.#hint.hidden = !this.#clearer.hidden;
  }

  /** @param {Item} item */
  #row(item) {
    const [list, address] = [chosen, path(chosen, item.id)];
    const tick = saving(h("input", { type: "checkbox" }), async () => {
      await api("PATCH", address, { done: tick.checked });
      this.#reload();
    });
    const words = h("span", { className: "titled", dir: "auto" });
    const remove = iconButton("close", "", () =>
      changeUndoably(`Removed ${item.text}`, "DELETE", address).finally(this.#reload),
    );
    const close = () => {
      fill(element, line);
      edit.focus();
      this.#draw();
    };
    /** @param {string} text */
    const save = async (text) => {
      await changeUndoably(`Changed ${item.text}`, "PATCH", address, { text }).catch((error) => {
        // It was removed elsewhere meanwhile. What was typed is not lost for that.
        if (error instanceof ApiError && error.code === "no_such_item") return api("POST", path(list), { text });
        throw error;
      });
      await this.#reload();
      close();
    };
    const edit = iconButton("edit", "", () => {
      const form = textForm("Item", "Save", MOST_CHARACTERS, save, item.text);
      form.append(iconButton("close", "Leave it as it was", close));
      fill(element, form);
      form.querySelector("input")?.focus();
    });
    const line = h("div", { className: "split" }, h("label", { className: "row choice" }, tick, words), edit, remove);
    const element = h("div", {}, line);
    /** @param {Item} latest */
    const show = (latest) => {
      item = latest;
      tick.checked = tick.defaultChecked = item.done;
      setText(words, item.text);
      edit.setAttribute("aria-label", `Edit ${item.text}`);
      remove.setAttribute("aria-label", `Remove ${item.text}`);
    };
    return { element, show, isBeingEdited: () => !line.parentElement };
  }
}

/** @type {Panel} */
export const listsPanel = { title: "Lists", mount: (body, until) => new ListEditor().mount(body, until) };
