// Waiting that can be called off.

/**
 * Resolves after `ms`, or at once when `signal` aborts.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}

/**
 * Whether `condition` came true within `ms`.
 * @param {() => unknown} condition
 * @param {number} ms
 * @param {AbortSignal} [signal]
 */
export async function cameTrue(condition, ms, signal) {
  const deadline = performance.now() + ms;
  while (!condition() && performance.now() < deadline && !signal?.aborted) await sleep(40, signal);
  return Boolean(condition());
}

/** @param {AbortSignal} signal @returns {Promise<void>} */
export function aborted(signal) {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener("abort", () => resolve());
  });
}
