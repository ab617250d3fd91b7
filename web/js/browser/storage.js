// What this device remembers. Storage may be refused or damaged; the page then starts from its defaults.

/** @import { Preferences } from "../types.js" */
import { DEFAULT_PREFERENCES, state, update, watch } from "../state.js";

const KEY = "roomtone";
const CALL_KEY = "roomtone-call";
const NAMES = /** @type {(keyof Preferences)[]} */ (Object.keys(DEFAULT_PREFERENCES));

/** @template T @param {() => T} use */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export function keepPreferences() {
  const saved = ifAllowed(() => JSON.parse(localStorage.getItem(KEY) ?? "")) ?? {};
  const sound = NAMES.filter((name) => typeof saved[name] === typeof DEFAULT_PREFERENCES[name]);
  update(Object.fromEntries(sound.map((name) => [name, saved[name]])));
  watch(
    () => NAMES.map((name) => state[name]),
    () => ifAllowed(() => localStorage.setItem(KEY, JSON.stringify(state, NAMES))),
  );
}

/**
 * Notes this tab's call from now on, so that a reload carries on with it, and stays muted if it was.
 * A device that stays in its room carries on after a restart too, unless somebody had hung up.
 * @returns {{room: string, muted: boolean} | null} the call that the tab was in before
 */
export function keepCall() {
  /** @param {() => Storage} storage @param {string} key */
  const read = (storage, key) => ifAllowed(() => JSON.parse(storage().getItem(key) ?? ""));
  const before = read(() => sessionStorage, KEY) ?? read(() => localStorage, CALL_KEY);
  const call = () => (state.call === "idle" ? null : { room: state.room, muted: state.muted });
  watch(
    () => [state.call === "idle", state.room, state.muted, state.staysIn],
    () =>
      ifAllowed(() => {
        sessionStorage.setItem(KEY, JSON.stringify(call()));
        localStorage.setItem(CALL_KEY, JSON.stringify(state.staysIn === state.room ? call() : null));
      }),
  );
  return before;
}
