// The browser's offer to install the page as an app. Safari makes none.

/** @type {(Event & {prompt?: () => Promise<unknown>}) | null} */
let offer = null;

addEventListener("beforeinstallprompt", (event) => {
  offer = event;
});

export const canInstall = () => offer !== null;

export async function install() {
  const taken = offer;
  offer = null;
  await taken?.prompt?.();
}
