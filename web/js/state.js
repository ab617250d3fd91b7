// Everything that the page knows. Modules change it with `update`; views follow it with `watch`.

/** @import { Preferences, State } from "./types.js" */
import { timeOfDay } from "./time-of-day.js";

/** @type {Preferences} */
export const DEFAULT_PREFERENCES = {
  room: "",
  theme: "auto",
  volume: 1,
  microphoneId: "",
  speakerId: "",
  showLatency: false,
  dimWhenQuiet: false,
  hintsShown: 0,
  dismissedNotice: "",
  knowsOfSleep: false,
  staysIn: "",
  deviceId: "",
  knownRoom: "",
};

/** @type {Readonly<State>} */
export const state = {
  ...DEFAULT_PREFERENCES,
  screen: "loading",
  pairingReason: "",
  me: null,
  reachable: true,
  status: null,
  rooms: [],
  linked: null,
  timers: [],
  due: [],
  undoable: [],
  undone: 0,
  asking: 0,
  answered: "",
  touched: false,
  screenMaySleep: false,

  call: "idle",
  callFault: null,
  turnFault: null,
  agent: null,
  agentState: null,
  agentOverdue: false,
  tool: null,
  openCalls: [],
  followUp: null,
  ringing: "",
  ignoredLast: false,

  microphone: null,
  microphoneProblem: null,
  microphoneSent: false,
  camera: null,
  agentVoice: null,
  music: null,
  playing: null,
  playbackBlocked: false,
  muted: false,
  holding: false,
  voiced: false,
  photo: null,

  history: [],
  live: [],
  arrived: null,
  hasOlder: false,

  microphoneLevel: 0,
  agentLevel: 0,
  waitMs: null,
  stagesMs: {},
  quality: null,
  lostShare: null,
  toast: null,
};

/** @type {Set<() => void>} */
const watchers = new Set();

/** @param {Partial<State>} changes */
export function update(changes) {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(changes));
  if (keys.every((key) => state[key] === changes[key])) return;
  Object.assign(state, changes);
  for (const watcher of watchers) watcher();
}

/**
 * Runs `react` now, and again whenever one of the values that `select` lists has changed.
 * @param {() => unknown[]} select
 * @param {() => unknown} react
 * @param {AbortSignal} [until]
 */
export function watch(select, react, until) {
  if (until?.aborted) return;
  let seen = select();
  const watcher = () => {
    const now = select();
    if (now.every((value, index) => value === seen[index])) return;
    seen = now;
    react();
  };
  watchers.add(watcher);
  until?.addEventListener("abort", () => watchers.delete(watcher));
  react();
}

export const currentRoom = () => state.rooms.find((room) => room.name === state.room);
export const assistantName = () => capitalised(state.me?.assistant_name ?? "Assistant");
export const wakeWord = () => (state.me?.wake_word ? capitalised(state.me.wake_word) : null);
export const myName = () => state.me?.device?.name ?? "Guest";
export const isPaired = () => state.me !== null && state.me.role !== "guest";
export const isStaying = () => state.staysIn !== "" && state.staysIn === state.room;

/** @param {string} iso */
export const shortTime = (iso) => timeOfDay(iso, state.me?.time_zone);

/** @param {string} text */
export const toast = (text) => update({ toast: { text } });

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** How a program's name for something is shown: "set_timer" is "Set timer". @param {string} name */
export const humanised = (name) => capitalised(name.replace(/_+/g, " "));

/** How a name is shown when only its id is known: "living-room" is "Living room". @param {string} name */
export const titleOf = (name) => capitalised(name.replaceAll("-", " "));

/** A room's name as it was typed. @param {string} name */
export const roomTitle = (name) => state.rooms.find((room) => room.name === name)?.title ?? titleOf(name);

/** What to call this room in a request that may make it, so that the box keeps the link's spelling. */
export const roomAsTyped = () =>
  !currentRoom() && state.linked?.name === state.room ? state.linked.typed : state.room;

/** The room that is shown under this name, which may have been renamed. Else the name as typed. @param {string} typed */
export const roomCalled = (typed) =>
  state.rooms.find(({ title }) => title?.toLowerCase() === typed.toLowerCase())?.name ?? typed;
