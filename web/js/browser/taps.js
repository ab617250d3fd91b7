// The one guard against a tap that was not meant: the second half of a double tap, or one on what has only just come.

// Systems count two taps as a pair for up to half a second. Longer, and a deliberate second tap feels ignored.
const DOUBLE_TAP_MS = 600;
const SAME_SPOT_PX = 24;
// Nobody reads a question and answers it sooner. Shorter, and a slow double tap passes it.
const SETTLE_MS = 1000;
// A dialog counts for its backdrop. Hold to talk may be pressed again at once.
const CONTROLS = "button:not(#hold), summary, a, [type=checkbox], [type=radio], dialog, .tap-shield";

/** @type {WeakMap<Element, number>} */
const settling = new WeakMap();

/** These buttons are new, have moved or mean something else now, so they take no tap yet. @param {Element[]} buttons */
export function settle(...buttons) {
  for (const button of buttons) {
    clearTimeout(settling.get(button));
    button.setAttribute("aria-disabled", "true");
    const ready = () => {
      settling.delete(button);
      button.removeAttribute("aria-disabled");
    };
    settling.set(button, setTimeout(ready, SETTLE_MS));
  }
}

/**
 * After each tap an unseen patch covers the spot. Dropping clicks would not do: the second tap may land on a slider,
 * a menu or Hold to talk, which act when they are touched.
 */
export function guardTaps() {
  // An open dialog lies above all else, so each has a patch of its own.
  const shields = [document.body, ...document.querySelectorAll("dialog")].map((layer) =>
    layer.appendChild(Object.assign(document.createElement("div"), { className: "tap-shield", hidden: true })),
  );
  let timer = 0;
  let last = { clientX: 0, clientY: 0, timeStamp: Number.NEGATIVE_INFINITY };
  /** @param {MouseEvent} tap */
  const cover = ({ clientX, clientY, timeStamp }) => {
    last = { clientX, clientY, timeStamp };
    for (const shield of shields) {
      Object.assign(shield.style, { left: `${clientX}px`, top: `${clientY}px` });
      shield.hidden = false;
    }
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const shield of shields) shield.hidden = true;
    }, DOUBLE_TAP_MS);
  };
  for (const shield of shields) {
    shield.onpointerdown = cover;
    shield.onmousedown = (event) => event.preventDefault(); // The focus stays where the first tap put it.
  }

  // A busy phone can hand over the second tap after the patch has gone. It still bears the time when it was made.
  let isSecondTap = false;
  /** @param {PointerEvent} touch */
  const compare = ({ clientX, clientY, timeStamp }) => {
    const isNear = Math.hypot(clientX - last.clientX, clientY - last.clientY) < SAME_SPOT_PX;
    isSecondTap = isNear && timeStamp - last.timeStamp < DOUBLE_TAP_MS;
  };
  addEventListener("pointerdown", compare, true);

  // The keyboard's double tap is Enter or Space twice, with nothing in between.
  let pressedAt = Number.NEGATIVE_INFINITY;
  const forget = () => {
    pressedAt = Number.NEGATIVE_INFINITY;
  };
  addEventListener("keydown", ({ key }) => key === "Enter" || key === " " || forget(), true);
  addEventListener("pointerdown", forget, true);
  addEventListener("input", (event) => event instanceof InputEvent && forget(), true);

  /** @param {MouseEvent} event */
  const judge = (event) => {
    const target = /** @type {Element} */ (event.target);
    const control = (target.closest("label")?.control ?? target).closest(CONTROLS);
    if (!event.isTrusted || !control || (control.matches("dialog") && control !== target)) return;
    let unmeant = settling.has(control);
    if (event.detail > 0) {
      unmeant ||= isSecondTap;
      cover(event);
    } else {
      unmeant ||= event.timeStamp - pressedAt < DOUBLE_TAP_MS;
      pressedAt = event.timeStamp;
    }
    if (!unmeant) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", judge, true);
}
