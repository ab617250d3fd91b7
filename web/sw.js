// The offline shell. The box always comes first, so code is never stale; the copy is for when it is down.
// The box fills in the two constants, so this file changes with every upgrade.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const VERSION = "__VERSION__";
const CACHE = `roomtone-${VERSION}`;
/** @type {string[]} */
// @ts-expect-error The box replaces this name.
const FILES = __FILES__;
// The system keeps the app's icons itself, and the trust guide is of no use without the box.
const SHELL = new Set(["/", ...FILES.filter((url) => /\.(js|css|svg|webmanifest)$/.test(url) && url !== "/sw.js")]);
// A box that is switched off does not refuse a connection; it just never answers.
const PATIENCE_MS = 3000;

/** Pages that came from the copy: their modules must be of the same version. */
const offlinePages = new Set();

worker.addEventListener("install", (event) => {
  // On a first visit the page has just fetched these. Asking for each again would add a tenth to the first load.
  const freshness = worker.registration.active ? "default" : "force-cache";
  event.waitUntil(
    caches
      .open(CACHE)
      .then((cache) => cache.addAll([...SHELL].map((url) => new Request(url, { cache: freshness }))))
      .then(() => worker.skipWaiting()),
  );
});

worker.addEventListener("activate", (event) => {
  event.waitUntil(
    caches
      .keys()
      .then((names) => Promise.all(names.filter((name) => name !== CACHE).map((name) => caches.delete(name))))
      .then(() => worker.clients.claim()),
  );
});

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method === "GET" && origin === location.origin && SHELL.has(pathname)) {
    event.respondWith(respond(event, pathname));
  }
});

// A page asks this to learn whether its own code is out of date.
worker.addEventListener("message", (event) => event.source?.postMessage(VERSION));

worker.addEventListener("push", (event) => {
  const { title, text, tag } = event.data?.json() ?? {};
  event.waitUntil(worker.registration.showNotification(title, { body: text, tag, icon: "/icons/icon-192.png" }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(
    worker.clients.matchAll({ type: "window" }).then(([page]) => page?.focus() ?? worker.clients.openWindow("/")),
  );
});

/** @param {FetchEvent} event @param {string} path */
async function respond(event, path) {
  const copy = await caches.match(path, { cacheName: CACHE, ignoreVary: true });
  if (!copy) return fetch(event.request);
  const opening = event.request.mode === "navigate";
  if (!opening && offlinePages.has(event.clientId)) return copy;

  const asked = fetch(event.request).catch(() => null);
  /** @type {Promise<null>} */
  const tooLate = new Promise((resolve) => opening && setTimeout(() => resolve(null), PATIENCE_MS));
  const fresh = await Promise.race([asked, tooLate]);
  // A proxy in front of a box that is down answers 502.
  if (fresh && fresh.status < 500) return fresh;
  if (opening) offlinePages.add(event.resultingClientId);
  return copy;
}
