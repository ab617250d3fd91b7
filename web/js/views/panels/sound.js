// Volume, here and for the whole room, and the choice of microphone and speaker.

/** @import { Panel } from "../sheet.js" */
import { changeRoom } from "../../box/rooms.js";
import { devicesOf } from "../../browser/capture.js";
import { CAN_CHOOSE_SPEAKER } from "../../browser/player.js";
import { currentRoom, isPaired, roomTitle, state, update, watch } from "../../state.js";
import { group, heading, note, select, slider } from "../controls.js";
import { fill } from "../dom.js";

// An iPhone in a call plays far below its usual loudness.
const MOST_BOOST = 3;

/** @param {MediaDeviceInfo[]} devices @returns {[string, string][]} */
const options = (devices) => [
  ["", "System default"],
  ...devices.map(({ deviceId, label }, n) => /** @type {[string, string]} */ ([deviceId, label || `Device ${n + 1}`])),
];

/** @type {Panel} */
export const soundPanel = {
  title: "Sound",
  compact: true,
  mount(body, until) {
    const [devices, advice, loudness] = [group(), note(), group()];
    const drawDevices = async () => {
      const [microphones, speakers] = await Promise.all([devicesOf("audioinput"), devicesOf("audiooutput")]);
      fill(
        devices,
        select("Microphone", options(microphones), state.microphoneId, (microphoneId) => update({ microphoneId })),
        CAN_CHOOSE_SPEAKER &&
          select("Speaker", options(speakers), state.speakerId, (speakerId) => update({ speakerId })),
      );
      advice.textContent = [
        microphones.length === 0 && "Devices are listed once you have allowed the microphone.",
        !CAN_CHOOSE_SPEAKER && "This browser plays on the speaker that the system chooses.",
      ]
        .filter(Boolean)
        .join(" ");
    };
    const range = { min: 0, max: MOST_BOOST, step: 0.1, value: state.volume };
    const format = (/** @type {number} */ volume) => `${Math.round(volume * 100)} %`;
    const drawLoudness = () => {
      const gain = { min: 0.25, max: 2, step: 0.05, value: currentRoom()?.volume ?? 1, format };
      fill(loudness, slider("Loudness", gain, { onChange: (volume) => changeRoom({ volume }) }));
    };

    fill(
      body,
      group(slider("Volume", { ...range, format }, { onInput: (volume) => update({ volume }) })),
      note("Over 100 % boosts a phone that is quiet in calls."),
      devices,
      advice,
      isPaired() && heading(`Every device in ${roomTitle(state.room)}`),
      isPaired() && loudness,
      isPaired() && note("Saying “louder” or “softer” changes this."),
    );
    watch(() => [state.microphone], drawDevices, until);
    watch(() => [currentRoom()?.volume], drawLoudness, until);
    navigator.mediaDevices?.addEventListener("devicechange", drawDevices, { signal: until });
  },
};
