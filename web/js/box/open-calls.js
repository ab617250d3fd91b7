// Which calls of tools are still running, or waiting for a yes.

/** @import { ToolEvent } from "../types.js" */
import { currentRoom, state, update, watch } from "../state.js";
import { boxNow } from "./timers.js";

// An agent that is killed writes no last step. Past these, none is coming.
const YES_MS = 70_000;
const CALL_MS = 3 * 60_000;
const JOB_MS = 11 * 60_000;

/** What a background job was asked to do. Null for any other call. @param {ToolEvent} call */
export const taskOf = ({ name, status, arguments: given }) =>
  name === "job" && status === "started" ? String(given?.task ?? "A long job") : null;

/** @param {ToolEvent} call */
const givenUpAt = (call) =>
  Date.parse(call.at) + (call.status === "awaiting" ? YES_MS : taskOf(call) ? JOB_MS : CALL_MS);

export function followCalls() {
  let timer = 0;
  const hasAgent = () => Boolean(state.agent || currentRoom()?.agent);
  const look = () => {
    clearTimeout(timer);
    const calls = state.history.flatMap(({ call }) => call ?? []);
    // A room has one question at a time, and it outlasts the agent that put it.
    const asking = calls.filter(({ status }) => status === "awaiting").at(-1);
    const isOpen = (/** @type {ToolEvent} */ call) => call === asking || (call.status === "started" && hasAgent());
    const open = calls.filter((call) => isOpen(call) && givenUpAt(call) > boxNow());
    if (open.length > 0) timer = setTimeout(look, Math.min(...open.map(givenUpAt)) - boxNow());
    if (JSON.stringify(open) !== JSON.stringify(state.openCalls)) update({ openCalls: open });
  };
  // The timers bring the box's clock with them.
  watch(() => [state.history, hasAgent(), state.timers], look);
}
