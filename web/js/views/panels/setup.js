// For the owner: what the box is connected to, and where the household is.

/** @import { Panel } from "../sheet.js" */
import { api, messageOf } from "../../box/api.js";
import { refresh } from "../../box/health.js";
import { changeRoom } from "../../box/rooms.js";
import { currentRoom, roomTitle, state } from "../../state.js";
import { badge, dangerButton, group, heading, note, select, toggle } from "../controls.js";
import { fill, h } from "../dom.js";
import { link } from "./link.js";

/** @typedef {Record<string, {value: string | null, is_set: boolean, is_fixed: boolean}>} Shown */
/** @typedef {[name: string, label: string, example?: string]} Field */
/** @typedef {{title: string, about: string, fields: [Field, ...Field[]]}} Part */

// The box gives a trial twenty seconds.
const TRIAL_MS = 25_000;
const SECRET = ["ha_token", "calendars", "notify", "llm_key", "mcp_token"];

/** @satisfies {Record<string, Part>} */
const PARTS = {
  home: {
    title: "Home Assistant",
    about:
      "Make a long-lived token under Security, in an administrator’s profile. Only what is exposed to Assist is used.",
    fields: [
      ["ha_url", "Address", "homeassistant.local:8123"],
      ["ha_token", "Token"],
    ],
  },
  weather: {
    title: "Weather",
    about:
      "Home Assistant’s forecast is used if it has one. Otherwise the box asks Open-Meteo, on the internet. It sends only coordinates, rounded to about 10 km.",
    fields: [["location", "Town, or latitude and longitude", "Leeds"]],
  },
  calendar: {
    title: "Calendar",
    about:
      "A CalDAV account can be read and added to, and an iCalendar address only read. Put commas between several. Calendars that Home Assistant exposes need nothing here.",
    fields: [["calendars", "Addresses", "https://NAME:PASSWORD@host/"]],
  },
  notify: {
    title: "Notices by other services",
    about:
      "Apprise addresses, with commas between, for what nobody was there to hear. Put NAME= before one that is a single person’s. Each is sent a test.",
    fields: [["notify", "Addresses", "ntfys://TOPIC"]],
  },
  model: {
    title: "Model server",
    about: "Any OpenAI-compatible server. If it is outside your network, so is what is said to the model.",
    fields: [
      ["llm_url", "Address", "http://server:11434/v1"],
      ["llm_model", "Model, if not the first"],
      ["llm_key", "Key, if it needs one"],
    ],
  },
  mcp: {
    title: "MCP server",
    about: "A server that speaks MCP over HTTP. A tool that may change something needs a yes each time.",
    fields: [
      ["mcp_url", "Address", "http://server:3001/mcp"],
      ["mcp_token", "Token, if it needs one"],
    ],
  },
  household: {
    title: "Time zone, units and name",
    about: "The name is also what wakes the assistant. An uncommon one of three syllables works best.",
    fields: [
      ["time_zone", "Time zone", "Europe/London"],
      ["units", "Units: metric or imperial", "metric"],
      ["wake_word", "The assistant’s name", "juniper"],
    ],
  },
};

/** @param {string} part @param {Record<string, string | null>} values @returns {Promise<{settings: Shown, found: string}>} */
const save = (part, values) => api("PATCH", `/api/setup/${part}`, values, TRIAL_MS).finally(refresh);

/** @param {Field} field @param {Shown} shown */
function inputFor([name, label, example = ""], shown) {
  const { value, is_set: isSet, is_fixed: isFixed } = shown[name] ?? {};
  const input = h("input", {
    name,
    type: SECRET.includes(name) && !["calendars", "notify"].includes(name) ? "password" : "text",
    defaultValue: value ?? "",
    placeholder: isSet && !value ? "Saved, and not shown" : example,
    disabled: Boolean(isFixed),
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: false,
  });
  return h("label", { className: "field" }, isFixed ? `${label} (fixed by the box’s environment)` : label, input);
}

/** This room's area, and the scripts and scenes that need no yes. @param {Shown} shown */
async function homeChoices(shown) {
  /** @type {{entities: {id: string, name: string}[], places: {name: string, is_floor: boolean}[]}} */
  const { entities, places } = await api("GET", "/api/home");
  const areas = places
    .filter((place) => !place.is_floor)
    .map(({ name }) => /** @type {[string, string]} */ ([name, name]));
  const trusted = new Set(shown.ha_trusted?.value?.split(",").filter(Boolean));
  /** @param {string} id @param {boolean} on */
  const trust = async (id, on) => {
    const others = [...trusted].filter((one) => one !== id);
    await save("scripts", { ha_trusted: (on ? [...others, id] : others).join(",") });
    trusted[on ? "add" : "delete"](id);
  };
  const scripts = entities.filter(({ id }) => /^(script|scene)\./.test(id));
  const players = entities
    .filter(({ id }) => id.startsWith("media_player."))
    .map(({ id, name }) => /** @type {[string, string]} */ ([id, name]));
  /** @param {string} area */
  const choose = (area) => changeRoom({ area: area || null });
  return h(
    "div",
    { className: "stack" },
    group(
      select(
        `Area of ${roomTitle(state.room)}`,
        [["", "The one of its name"], ...areas],
        currentRoom()?.area ?? "",
        choose,
      ),
      players.length > 0 &&
        select("Its music plays on", [["", "Its own devices"], ...players], currentRoom()?.music_player ?? "", (id) =>
          changeRoom({ music_player: id || null }),
        ),
    ),
    scripts.length > 0 && heading("Trusted scripts and scenes"),
    group(...scripts.map(({ id, name }) => toggle(name, "", trusted.has(id), (on) => trust(id, on)))),
    scripts.length > 0 &&
      note(
        "Where roomtone cannot tell what one does, it asks first unless you trust it. One that unlocks or opens always asks.",
      ),
  );
}

/** @param {keyof PARTS} id @returns {Panel} */
export const partPanel = (id) => ({
  title: PARTS[id].title,
  async mount(body) {
    /** @type {Part} */
    const { about, fields } = PARTS[id];
    /** @param {{settings: Shown, found: string}} answer */
    const draw = ({ settings, found }) => {
      const free = fields.map(([name]) => name).filter((name) => !settings[name]?.is_fixed);
      const verdict = h("p", { className: "note", role: "status" }, found);
      const submit = h("button", { className: "button primary" }, id === "household" ? "Save" : "Try and save");
      const form = h(
        "form",
        { className: "stack" },
        ...fields.map((one) => inputFor(one, settings)),
        verdict,
        free.length > 0 && submit,
      );
      form.onsubmit = async (event) => {
        event.preventDefault();
        const changed = [...form.querySelectorAll("input")].filter((one) => one.value !== one.defaultValue);
        submit.disabled = true;
        verdict.textContent = "Trying…";
        try {
          const answer = await save(id, Object.fromEntries(changed.map((one) => [one.name, one.value])));
          draw({ ...answer, found: `Saved. ${answer.found}` });
        } catch (error) {
          verdict.className = "callout";
          verdict.textContent = messageOf(error);
          submit.disabled = false;
        }
      };
      const isConnected = id !== "household" && settings[fields[0][0]]?.is_set;
      const disconnect = async () => draw(await save(id, Object.fromEntries(free.map((name) => [name, null]))));
      fill(
        body,
        note(about),
        form,
        isConnected && free.includes(fields[0][0]) && dangerButton("Disconnect", "Really disconnect?", disconnect),
      );
      if (id === "home" && isConnected) showChoices(form, settings);
    };
    /** @param {HTMLElement} form @param {Shown} settings */
    const showChoices = (form, settings, tries = 5) =>
      homeChoices(settings).then(
        (choices) => form.after(choices),
        // The box may still be connecting.
        () => tries > 0 && form.isConnected && setTimeout(() => showChoices(form, settings, tries - 1), 1000),
      );
    draw(await api("GET", "/api/setup"));
  },
});

/** @type {Panel} */
export const setupPanel = {
  title: "Connections",
  async mount(body) {
    /** @type {{settings: Shown}} */
    const { settings } = await api("GET", "/api/setup");
    /** @param {keyof PARTS} id @param {import("../icons.js").IconName} icon */
    const part = (id, icon) => {
      const row = link(icon, partPanel(id));
      if (id !== "household" && settings[PARTS[id].fields[0][0]]?.is_set) row.lastChild?.before(badge("Set", "good"));
      return row;
    };
    fill(
      body,
      group(part("home", "home"), part("weather", "cloud"), part("calendar", "list"), part("notify", "bell")),
      group(part("model", "face"), part("mcp", "tool")),
      group(part("household", "sliders")),
      note("Each is tried before it is saved, and counts at once."),
    );
  },
};
