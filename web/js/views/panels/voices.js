// The room's language and voice, with previews and downloads.

/** @import { Backend, Voice } from "../../types.js" */
/** @import { Panel } from "../sheet.js" */
import { api, request } from "../../box/api.js";
import { changeRoom } from "../../box/rooms.js";
import { playWav } from "../../browser/samples.js";
import { capitalised, currentRoom, watch } from "../../state.js";
import { sleep } from "../../time.js";
import { group, heading, iconButton, note, radio, row, select, slider, titled } from "../controls.js";
import { fill, h } from "../dom.js";

const DOWNLOAD_POLL_MS = 500;
const PREVIEW_TIMEOUT_MS = 30_000;
// The language of a voice that does not say which it speaks.
const ANY_LANGUAGE = "und";
const LANGUAGES = new Intl.DisplayNames(["en"], { type: "language", languageDisplay: "standard" });

/** @param {string} code */
function languageName(code) {
  if (code === ANY_LANGUAGE) return "Any language";
  try {
    return LANGUAGES.of(code) ?? code;
  } catch {
    return code;
  }
}

/** @returns {Promise<Voice[]>} */
const listVoices = async () => (await api("GET", "/api/voices")).voices;

/** @param {Voice | undefined} voice */
const engineOf = (voice) => voice?.id.split(":")[0];

/** @param {Voice} voice @param {string} language */
const speaks = (voice, language) => [language, ANY_LANGUAGE].includes(voice.language);

/** The voice that speaks in a room: its own, else one of the default engine's in its language. @param {Voice[]} voices */
function voiceInUse(voices) {
  const { voice, language = "en" } = currentRoom() ?? {};
  const engine = engineOf(voices.find((each) => each.default));
  const fitting = voices.filter((each) => each.installed && speaks(each, language) && engineOf(each) === engine);
  return voices.find(({ id }) => id === voice) ?? fitting.find((each) => each.default) ?? fitting[0];
}

class VoicePicker {
  #tuning = group();
  #cards = h("div", { className: "group", role: "radiogroup", "aria-label": "Voices" });
  #advice = note();
  #previewing = { id: "", stop: new AbortController() };
  #polling = false;

  /** @param {Voice[]} voices @param {Backend[]} engines @param {HTMLElement} body @param {AbortSignal} until */
  constructor(voices, engines, body, until) {
    this.engines = engines;
    this.voices = voices;
    this.until = until;
    fill(body, this.#tuning, heading("Voices"), this.#cards, this.#advice);
    const settings = () => {
      const { voice, rate, style, language } = currentRoom() ?? {};
      return [voice, rate, style, language];
    };
    watch(settings, () => this.#draw(), until);
    until.addEventListener("abort", () => this.#previewing.stop.abort());
    this.#followDownloads();
  }

  #draw() {
    const { rate = 1, style, language = "en" } = currentRoom() ?? {};
    const codes = [...new Set([language, ...this.voices.map((voice) => voice.language)])].filter(
      (code) => code !== ANY_LANGUAGE,
    );
    /** @type {[string, string][]} */
    const languages = codes.map((code) => [code, languageName(code)]);
    /** @type {[string, string][]} */
    const styles = (voiceInUse(this.voices)?.styles ?? []).map((name) => [name, capitalised(name)]);
    const pace = { min: 0.5, max: 2, step: 0.05, value: rate, format: (/** @type {number} */ x) => `${x}×` };
    fill(
      this.#tuning,
      select(
        "Language",
        languages.sort(([, a], [, b]) => a.localeCompare(b)),
        language,
        (code) => changeRoom({ language: code }),
      ),
      slider("Rate", pace, { onChange: (value) => changeRoom({ rate: value }) }),
      styles.length > 0 &&
        select("Style", [["", "Usual"], ...styles], style ?? "", (value) => changeRoom({ style: value || null })),
    );
    this.#drawCards();
  }

  #drawCards() {
    const inUse = voiceInUse(this.voices);
    const language = currentRoom()?.language ?? "en";
    const offered = this.voices.filter((voice) => speaks(voice, language) || voice === inUse);
    fill(
      this.#cards,
      ...offered.map((voice) => (voice.installed ? this.#card(voice, voice === inUse) : this.#offer(voice))),
    );
    this.#advice.textContent = inUse
      ? "A change is heard from the next sentence, and lasts for this room."
      : `Download a voice, so that ${languageName(language)} is spoken properly.`;
  }

  /** @param {Voice} voice @param {boolean} chosen */
  #card(voice, chosen) {
    const playing = this.#previewing.id === voice.id;
    const choose = () => changeRoom({ voice: voice.id, style: null });
    const label = `${playing ? "Stop" : "Preview"} ${voice.name}`;
    const inCloud = this.engines.some(({ id, sends }) => sends && id === engineOf(voice));
    const about = `${languageName(voice.locale)}${inCloud ? " · sends words to a cloud" : ""}`;
    return h(
      "div",
      { className: "split" },
      radio("voice", voice.id, chosen, choose, titled(voice.name, about)),
      iconButton(playing ? "stop" : "play", label, () => this.#preview(voice), `action ${voice.id}`),
    );
  }

  /** @param {Voice} voice */
  #offer(voice) {
    const about = [languageName(voice.locale), voice.size_mb && `${voice.size_mb} MB`].filter(Boolean).join(" · ");
    const detail = voice.problem ? h("span", { className: "error" }, voice.problem) : about;
    const download = async () => {
      await api("POST", "/api/voices/download", { voice: voice.id });
      await this.#followDownloads();
    };
    return h(
      "div",
      { className: "split" },
      row(h("span", { className: "spacer" }), titled(voice.name, detail)),
      voice.progress === null
        ? iconButton("download", `Download ${voice.name}`, download, `action ${voice.id}`)
        : h("progress", { value: voice.progress, "aria-label": `Downloading ${voice.name}` }),
    );
  }

  /** @param {Voice} voice */
  async #preview(voice) {
    this.#previewing.stop.abort();
    if (this.#previewing.id === voice.id) return;
    const mine = { id: voice.id, stop: new AbortController() };
    this.#previewing = mine;
    this.#drawCards();
    const { rate, style } = currentRoom() ?? {};
    const sample = { voice: voice.id, rate, style: style && voice.styles.includes(style) ? style : undefined };
    const wav = request("POST", "/api/voices/preview", sample, PREVIEW_TIMEOUT_MS).then((answer) =>
      answer.arrayBuffer(),
    );
    try {
      await playWav(wav, mine.stop.signal);
    } finally {
      mine.id = "";
      this.#drawCards();
    }
  }

  async #followDownloads() {
    if (this.#polling) return;
    this.#polling = true;
    do {
      const [before, inUse] = [JSON.stringify(this.voices), voiceInUse(this.voices)?.id];
      this.voices = await listVoices().catch(() => this.voices);
      if (voiceInUse(this.voices)?.id !== inUse) this.#draw();
      else if (JSON.stringify(this.voices) !== before) this.#drawCards();
      this.#polling = this.voices.some((voice) => !voice.installed && voice.progress !== null);
      if (this.#polling) await sleep(DOWNLOAD_POLL_MS, this.until);
    } while (this.#polling && !this.until.aborted);
  }
}

/** @type {Panel} */
export const voicesPanel = {
  title: "Voice and language",
  async mount(body, until) {
    const [voices, backends] = await Promise.all([listVoices(), api("GET", "/api/backends")]);
    return new VoicePicker(voices, backends.voice, body, until);
  },
};
