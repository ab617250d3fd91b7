// Runs the self-check and shows each result with its remedy.

/** @import { Finding } from "../../self-check.js" */
/** @import { Panel } from "../sheet.js" */
import { messageOf } from "../../box/api.js";
import { playChime } from "../../browser/samples.js";
import { checkMediaPath, checkMicrophone, checkTrust, SPEAKER_SILENT } from "../../self-check.js";
import { badge, button, group, note, row, titled } from "../controls.js";
import { fill, h } from "../dom.js";

/** One line of the check. @param {string} name @param {string} about */
function line(name, about) {
  const element = h("div", { role: "group", "aria-label": name }, row(titled(name, about)));
  return {
    element,
    /** @param {string} doing @param {() => Promise<Finding>} check @param {Node} [question] */
    async run(doing, check, question) {
      fill(element, row(titled(name, doing), badge("Checking")), question);
      /** @type {Finding} */
      const { ok, detail, link } = await check().catch((error) => ({ ok: false, detail: messageOf(error) }));
      const help =
        link && h("div", { className: "actions" }, h("a", { className: "button", href: link.url }, link.text));
      fill(element, row(titled(name, detail), ok ? badge("Works", "good") : badge("Failed", "bad")), help);
    },
  };
}

/** @type {Panel} */
export const checkPanel = {
  title: "Check this device",
  mount(body, until) {
    const trust = line("Trust", "Whether this device trusts the box");
    const media = line("Media path", "Whether sound gets to the box");
    const microphone = line("Microphone", "Whether it picks you up");
    const speaker = line("Speaker", "Whether you can hear the assistant");

    // Only a person can tell whether a speaker made a sound.
    const askAboutChime = () => {
      const answers = h("div", { className: "actions" });
      /** @returns {Promise<Finding>} */
      const ask = () =>
        new Promise((resolve, reject) => {
          fill(
            answers,
            button("I heard it", () => resolve({ ok: true, detail: "You heard the chime." })),
            button("I heard nothing", () => resolve(SPEAKER_SILENT)),
            button("Play it again", () => playChime(until)),
          );
          playChime(until).catch(reject);
        });
      return speaker.run("Did you hear a chime?", ask, answers);
    };

    const start = button(
      "Run the check",
      async () => {
        start.disabled = true;
        await Promise.all([
          trust.run("Looking at the certificate…", checkTrust),
          media.run("Calling the box…", () => checkMediaPath(until)),
          // The chime waits, or the microphone would pass on hearing it.
          microphone
            .run("Say something…", () => checkMicrophone(until))
            .then(() => (until.aborted ? undefined : askAboutChime())),
        ]);
        start.disabled = false;
      },
      "primary",
    );
    const lines = group(trust.element, media.element, microphone.element, speaker.element);
    lines.setAttribute("aria-live", "polite");
    fill(body, lines, start, note("To check the box itself, run “roomtone doctor” there."));
  },
};
