// How a moment is written. Pure.

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

/** Making a format is slow, and every bubble has a time. @param {Date} moment @param {Intl.DateTimeFormatOptions} options */
function written(moment, options) {
  const key = JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.DateTimeFormat(undefined, options);
  formats.set(key, format);
  return format.format(moment);
}

/** The household's zone, if its clocks then show another time than this device's. @param {Date} moment @param {string} timeZone */
function foreignZone(moment, timeZone) {
  const full = /** @type {const} */ ({ dateStyle: "short", timeStyle: "short" });
  try {
    return written(moment, { ...full, timeZone }) === written(moment, full) ? undefined : timeZone;
  } catch {
    return undefined; // An old browser does not know every zone.
  }
}

/**
 * The time by the household's clocks, which is what the assistant says, with its zone for a device in another.
 * @param {string} iso
 * @param {string | null | undefined} householdZone
 */
export function timeOfDay(iso, householdZone, now = new Date()) {
  const moment = new Date(iso);
  const timeZone = householdZone ? foreignZone(moment, householdZone) : undefined;
  const day = /** @type {const} */ ({ dateStyle: "short", timeZone });
  return written(moment, {
    ...(written(moment, day) === written(now, day) ? {} : { month: "short", day: "numeric" }),
    hour: "numeric",
    minute: "2-digit",
    ...(timeZone ? { timeZone, timeZoneName: "short" } : {}),
  });
}
