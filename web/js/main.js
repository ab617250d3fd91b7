// Starts the page: wires the modules to the state, then finds out who this device is.

import { followBox, refresh } from "./box/health.js";
import { followJournal } from "./box/journal.js";
import { followCalls } from "./box/open-calls.js";
import { promote } from "./box/pairing.js";
import { followTimers } from "./box/timers.js";
import { followAddress, takeAddress } from "./browser/address.js";
import { superviseMicrophone } from "./browser/microphone.js";
import { keepCodeFresh } from "./browser/service-worker.js";
import { keepCall, keepPreferences } from "./browser/storage.js";
import { guardTaps } from "./browser/taps.js";
import { followTheme } from "./browser/theme.js";
import { keepAwake } from "./browser/wake-lock.js";
import { resumeCall, superviseCall } from "./call/call.js";
import { supervisePhoto } from "./call/photo.js";
import { loadSdk } from "./call/sdk.js";
import { superviseTurns } from "./call/turns.js";
import { superviseRinging } from "./ringing.js";
import { state, toast, update, watch } from "./state.js";
import { sleep } from "./time.js";
import { mountAnnouncer } from "./views/announcer.js";
import { hasDraft, mountComposer } from "./views/composer.js";
import { attempt } from "./views/controls.js";
import { mountConversation } from "./views/conversation.js";
import { mountDock } from "./views/dock.js";
import { byId } from "./views/dom.js";
import { mountHeader } from "./views/header.js";
import { drawIcons } from "./views/icons.js";
import { mountLatency } from "./views/latency.js";
import { mountNowPlaying } from "./views/now-playing.js";
import { mountPairing } from "./views/pairing.js";
import { mountQuestion } from "./views/question.js";
import { isSheetOpen, mountSheet } from "./views/sheet.js";
import { mountStage } from "./views/stage.js";
import { mountSuggestions } from "./views/suggestions.js";
import { mountToast } from "./views/toast.js";
import { mountTray } from "./views/tray.js";
import { mountUndoBar } from "./views/undo-bar.js";
import { mountWall } from "./views/wall.js";

// A box that is switched off never answers; the shell should not stay blank for as long as that takes to tell.
const FIRST_ANSWER_MS = 2000;

addEventListener("error", ({ error }) => error && toast("Something went wrong. If it happens again, reload the page."));

keepPreferences();
const callBefore = keepCall();
const code = takeAddress();

for (const start of [
  followTheme,
  guardTaps,
  drawIcons,
  mountToast,
  mountHeader,
  mountTray,
  mountStage,
  mountLatency,
  mountConversation,
  mountSuggestions,
  mountNowPlaying,
  mountQuestion,
  mountUndoBar,
  mountComposer,
  mountDock,
  mountSheet,
  mountWall,
  mountAnnouncer,
  followAddress,
  followBox,
  followJournal,
  followTimers,
  followCalls,
  superviseCall,
  superviseTurns,
  supervisePhoto,
  superviseRinging,
  superviseMicrophone,
  keepAwake,
]) {
  start();
}
watch(
  () => [state.screen],
  () => {
    byId("room").hidden = state.screen !== "room";
    byId("pairing").hidden = state.screen !== "pairing";
  },
);
mountPairing(code);

const started = Promise.race([refresh(), sleep(FIRST_ANSWER_MS)]);
// Before anything is awaited: the browser may bring an upgrade by itself, and tells of that only once.
keepCodeFresh(
  () =>
    !(hasDraft() || isSheetOpen() || state.voiced || state.camera) &&
    state.live.length + state.asking + state.undoable.length === 0,
  // A failure to load it is met again, and explained, when a call starts.
  started.then(loadSdk).catch(() => {}),
);

await started;
if (state.screen === "loading") update({ screen: code && !state.me?.device ? "pairing" : "room" });
if (code && state.screen === "room") attempt(() => promote(code));
if (state.screen === "room" && callBefore?.room === state.room) {
  update({ muted: callBefore.muted });
  resumeCall();
}
