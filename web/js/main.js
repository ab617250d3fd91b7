// Starts the page: wires the modules to the state, then finds out who this device is.

import { messageOf } from "./box/api.js";
import { followBox, refresh } from "./box/health.js";
import { followJournal } from "./box/journal.js";
import { followCalls } from "./box/open-calls.js";
import { followAddress, takeAddress } from "./browser/address.js";
import { superviseMicrophone } from "./browser/microphone.js";
import { keepCodeFresh } from "./browser/service-worker.js";
import { keepCall, keepPreferences } from "./browser/storage.js";
import { followTheme } from "./browser/theme.js";
import { keepAwake } from "./browser/wake-lock.js";
import { startCall, superviseCall } from "./call/call.js";
import { loadSdk } from "./call/sdk.js";
import { superviseTurns } from "./call/turns.js";
import { isPaired, state, toast, update, watch } from "./state.js";
import { sleep } from "./time.js";
import { mountAnnouncer } from "./views/announcer.js";
import { hasDraft, mountComposer } from "./views/composer.js";
import { mountConversation } from "./views/conversation.js";
import { mountDock } from "./views/dock.js";
import { byId } from "./views/dom.js";
import { mountHeader } from "./views/header.js";
import { drawIcons } from "./views/icons.js";
import { mountLatency } from "./views/latency.js";
import { mountPairing } from "./views/pairing.js";
import { isSheetOpen, mountSheet } from "./views/sheet.js";
import { mountStage } from "./views/stage.js";
import { mountToast } from "./views/toast.js";
import { mountTray } from "./views/tray.js";
import { mountWall } from "./views/wall.js";

// A box that is switched off never answers; the shell should not stay blank for as long as that takes to tell.
const FIRST_ANSWER_MS = 2000;

addEventListener("error", ({ error }) => error && toast(`Something went wrong: ${messageOf(error)}`));

keepPreferences();
const callBefore = keepCall();
const code = takeAddress();

for (const start of [
  followTheme,
  drawIcons,
  mountToast,
  mountHeader,
  mountTray,
  mountStage,
  mountLatency,
  mountConversation,
  mountComposer,
  mountDock,
  mountSheet,
  mountWall,
  mountAnnouncer,
  followAddress,
  followBox,
  followJournal,
  followCalls,
  superviseCall,
  superviseTurns,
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

await Promise.race([refresh(), sleep(FIRST_ANSWER_MS)]);
if (state.screen === "loading") update({ screen: code && !isPaired() ? "pairing" : "room" });
if (state.screen === "room" && callBefore?.room === state.room) {
  update({ muted: callBefore.muted });
  startCall();
}

// A failure here is met again, and explained, when a call starts.
await loadSdk().catch(() => {});
keepCodeFresh(() => !hasDraft() && !isSheetOpen() && !state.voiced && state.live.length === 0 && !state.camera);
