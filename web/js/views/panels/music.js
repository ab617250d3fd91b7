// The music's volume, the household's stations and podcasts, and the directory.

/** @import { Panel } from "../sheet.js" */
import { api } from "../../box/api.js";
import { refresh } from "../../box/health.js";
import { controlMusic } from "../../box/media.js";
import { state } from "../../state.js";
import {
  attempt,
  button,
  dangerButton,
  group,
  heading,
  iconButton,
  note,
  row,
  slider,
  titled,
  toggle,
} from "../controls.js";
import { fill, h } from "../dom.js";

/** @typedef {{id: string, name: string, url: string, kind: "radio" | "podcast", is_news: boolean}} Station */

const DIRECTORY = "https://all.api.radio-browser.info";
// The box listens to an address before it saves it.
const TRIAL_MS = 25_000;

/** @param {() => Promise<unknown>} then */
function newStation(then) {
  const name = h("input", { required: true, maxLength: 64, dir: "auto" });
  const url = h("input", { required: true, type: "url", autocapitalize: "none", placeholder: "https://" });
  const [isPodcast, isNews] = [1, 2].map(() => h("input", { type: "checkbox", role: "switch", className: "switch" }));
  const submit = h("button", { className: "button primary" }, "Try and save");
  const form = h(
    "form",
    { className: "stack" },
    h("label", { className: "field" }, "Name, as you would say it", name),
    h("label", { className: "field" }, "Address of its stream or feed", url),
    group(
      h("label", { className: "row" }, titled("It is a podcast"), isPodcast),
      h("label", { className: "row" }, titled("It answers “play the news”"), isNews),
    ),
    submit,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    const kind = isPodcast?.checked ? "podcast" : "radio";
    const station = { name: name.value, url: url.value.trim(), kind, is_news: isNews?.checked };
    submit.disabled = true;
    await attempt(() => api("POST", "/api/stations", station, TRIAL_MS).then(refresh).then(then));
    submit.disabled = false;
  };
  return form;
}

async function directorySwitch() {
  const { radio_directory: setting } = (await api("GET", "/api/setup")).settings;
  /** @param {boolean} on */
  const change = (on) => api("PATCH", "/api/setup/radio", { radio_directory: on ? DIRECTORY : null }, TRIAL_MS);
  const about = "The name of a station that is not saved is sent to Radio Browser, on the internet.";
  return group(toggle("Search for stations", about, setting.is_set, change));
}

/** @type {Panel} */
export const musicPanel = {
  title: "Music",
  async mount(body) {
    const draw = async () => {
      /** @type {{stations: Station[]}} */
      const { stations } = await api("GET", "/api/stations");
      const rows = stations.map(({ id, name, url, kind, is_news: isNews }) =>
        row(
          titled(name, [kind, isNews && "news", url.split("//")[1]].filter(Boolean).join(" · ")),
          iconButton("play", `Play ${name}`, () => controlMusic("play", { names: [name], kind })),
          dangerButton("Delete", "Really delete?", () => api("DELETE", `/api/stations/${id}`).then(draw)),
        ),
      );
      const range = { min: 1, max: 10, step: 1, value: state.playing?.volume ?? 0, format: String };
      fill(
        body,
        state.playing &&
          group(slider("Music volume", range, { onChange: (value) => controlMusic("volume", { value }) })),
        state.playing?.item.kind === "song" && button("Shuffle", () => controlMusic("shuffle")),
        heading("Stations and podcasts"),
        group(...rows),
        newStation(draw),
        state.me?.role === "owner" && (await directorySwitch()),
        note("To play your own music, set ROOMTONE_MUSIC_DIR on the box to its folder."),
      );
    };
    await draw();
  },
};
