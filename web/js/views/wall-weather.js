// The line about the weather, on the wall clock.

import { api } from "../box/api.js";
import { isPaired, state } from "../state.js";
import { byId, setText } from "./dom.js";

const EVERY_MS = 10 * 60_000;
/** @type {Record<string, string>} */
const SKIES = {
  "clear-night": "clear",
  partlycloudy: "partly cloudy",
  "lightning-rainy": "stormy",
  "snowy-rainy": "sleet",
};
let askedAt = Number.NEGATIVE_INFINITY;

/** Nothing is shown that is not known to be current. */
export async function showWeather() {
  const isWanted = isPaired() && state.me?.connected?.includes("weather");
  if (isWanted && performance.now() - askedAt < EVERY_MS) return;
  askedAt = isWanted ? performance.now() : Number.NEGATIVE_INFINITY;
  const forecast = isWanted && (await api("GET", "/api/weather").catch(() => null));
  const { temperature = null, condition } = forecast && !forecast.is_old ? forecast.now : {};
  setText(
    byId("wall-weather"),
    temperature === null ? "" : `${Math.round(temperature)}°, ${SKIES[condition] ?? condition}`,
  );
}
