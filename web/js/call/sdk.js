// livekit-client. It is most of the page's weight, so it loads after the first paint.

/** @typedef {typeof import("livekit-client")} Sdk */

/** @type {Promise<Sdk> | null} */
let loading = null;

/** @returns {Promise<Sdk>} */
export function loadSdk() {
  // A script element rather than import(): browsers remember a failed import for as long as the page lives.
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = "/vendor/livekit-client.js";
    script.onload = () => {
      /** @type {Sdk} */
      const sdk = Reflect.get(window, "LivekitClient");
      sdk.setLogLevel("error");
      resolve(sdk);
    };
    script.onerror = () => {
      loading = null;
      script.remove();
      reject(new Error("The box did not answer."));
    };
    document.head.append(script);
  });
  return loading;
}
