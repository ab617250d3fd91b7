// Rows that hold still. One that goes leaves a gap of its size, a new one comes last, and the rest change in place.

/**
 * @template Item
 * @typedef {object} Row
 * @property {HTMLElement} element
 * @property {(item: Item) => void} [show]
 * @property {() => boolean} [isBeingEdited] it then stays, even if its item has gone
 */

/** @param {HTMLElement} element @param {string} text */
function gapFor(element, text) {
  const gap = Object.assign(document.createElement(element.tagName), { className: "gap", tabIndex: -1 });
  const { width, height } = element.getBoundingClientRect();
  Object.assign(gap.style, { width: `${width}px`, height: `${height}px` });
  gap.textContent = text;
  const hadFocus = element.contains(document.activeElement);
  element.replaceWith(gap);
  if (hadFocus) gap.focus({ preventScroll: true });
  return gap;
}

/** @template {{id: string}} Item */
export class Rows {
  /** @type {Map<string, Row<Item> & {gone?: boolean}>} */
  #rows = new Map();

  /** @param {HTMLElement} element @param {(item: Item) => Row<Item>} make @param {string} goneText what a gap says */
  constructor(element, make, goneText) {
    this.element = element;
    this.make = make;
    this.goneText = goneText;
  }

  /** @param {Item[]} items */
  show(items) {
    const ids = new Set(items.map(({ id }) => id));
    for (const [id, row] of this.#rows) {
      if (ids.has(id) || row.gone || row.isBeingEdited?.()) continue;
      this.#rows.set(id, { element: gapFor(row.element, this.goneText), gone: true });
    }
    for (const item of items) {
      const before = this.#rows.get(item.id);
      const row = before && !before.gone ? before : this.make(item);
      if (!before) this.element.append(row.element);
      else if (before.gone) before.element.replaceWith(row.element);
      this.#rows.set(item.id, row);
      row.show?.(item);
    }
  }

  /** Closes the gaps and puts the rows in order. For when the finger is elsewhere. @param {Item[]} items */
  tidy(items) {
    this.show(items);
    for (const [id, { element, gone }] of this.#rows) {
      if (!gone) continue;
      element.remove();
      this.#rows.delete(id);
    }
    let next = this.element.firstElementChild;
    for (const element of items.flatMap(({ id }) => this.#rows.get(id)?.element ?? [])) {
      if (element === next) next = next.nextElementSibling;
      else this.element.insertBefore(element, next);
    }
  }
}
