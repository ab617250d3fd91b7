// Building and finding elements. Text always becomes a text node, so nothing is ever read as HTML.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Names with a dash, and `role`, are attributes; the rest are properties.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & {[attribute: `${string}-${string}`]: string}} properties
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, String(value));
    else Reflect.set(element, name, value);
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * Replaces the children. The keyboard's place is kept if an element with the same `data-key` comes back.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...present(children));
  const again = focused && parent.querySelector(`[data-key="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page has no #${id}.`);
  return /** @type {Kind} */ (element);
}

/** Leaves equal text alone, which keeps a selection and draws nothing. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * An open dialog covers everything outside it, and hides that from screen readers too. This element moves in with it.
 * @param {HTMLElement} element
 * @param {string} dialogs a selector
 */
export function keepInReach(element, dialogs = "dialog") {
  const home = document.createComment("");
  element.before(home);
  const observer = new MutationObserver(() => {
    const open = document.querySelector(`${dialogs}[open]`);
    if (open) open.append(element);
    else home.after(element);
  });
  for (const dialog of document.querySelectorAll(dialogs)) observer.observe(dialog, { attributeFilter: ["open"] });
}
