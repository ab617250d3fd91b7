// The page's icons: one stroked path each, on a grid of 24.

const MICROPHONE = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21";
const RING = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0";

const PATHS = {
  microphone: MICROPHONE,
  "microphone-off": `${MICROPHONE}M4 3l16 18`,
  camera: "M6 6h6a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V9a3 3 0 0 1 3-3zM15 10.5l6-3v9l-6-3",
  flip: "M4.5 10a7.8 7.8 0 0 1 14.5-1.5M19.5 4v4.5H15M19.5 14A7.8 7.8 0 0 1 5 15.5M4.5 20v-4.5H9",
  photo:
    "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM4 16l5-5 8.5 8.5M15 8.5a.5.5 0 1 0 .01 0",
  "hang-up": "M2.5 12.5c5-5 14-5 19 0l-1.8 3.2-4.2-1.4v-2.5c-2.3-.7-4.7-.7-7 0v2.5l-4.2 1.4z",
  send: "M12 19V5M6 11l6-6 6 6",
  volume: "M4 9.5h3L12 5v14l-5-4.5H4zM15.5 9a4.2 4.2 0 0 1 0 6M18.2 6.2a8.2 8.2 0 0 1 0 11.6",
  sliders:
    "M4 7.5h8M17 7.5h3M12 7.5a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M4 16.5h3M12 16.5h8M7 16.5a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  down: "M7 10l5 5 5-5",
  left: "M14.5 6l-6 6 6 6",
  right: "M10 7l5 5-5 5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  alert: `${RING}M12 7.5v5.5M12 16.3v.2`,
  more: "M5.5 11.5a.5.5 0 1 0 .01 0M12 11.5a.5.5 0 1 0 .01 0M18.5 11.5a.5.5 0 1 0 .01 0",
  copy: "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1",
  play: "M8 5.5v13L18.5 12z",
  pause: "M8.5 6v12M15.5 6v12",
  next: "M6 6v12l9-6zM18 6v12",
  back: "M18 6v12l-9-6zM6 6v12",
  note: "M9 17.5V6l10-2v11.5M9 17.5a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0M19 15.5a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0",
  stop: "M7 7h10v10H7z",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 20h14",
  voice: "M4 10.5v3M8 7v10M12 4v16M16 8v8M20 10.5v3",
  face: `${RING}M8.5 14.2a4.2 4.2 0 0 0 7 0M9 9.5v.5M15 9.5v.5`,
  moon: "M20 14.5A8.4 8.4 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  bubble: "M7 4.5h10a3 3 0 0 1 3 3V14a3 3 0 0 1-3 3h-6l-4 3.5V17a3 3 0 0 1-3-3V7.5a3 3 0 0 1 3-3z",
  pulse: "M3 12h4l2.5-6.5 5 13L17 12h4",
  phone: "M9 3h6a2.5 2.5 0 0 1 2.5 2.5v13A2.5 2.5 0 0 1 15 21H9a2.5 2.5 0 0 1-2.5-2.5v-13A2.5 2.5 0 0 1 9 3zM11 17.5h2",
  timer: "M4.5 13.5a7.5 7.5 0 1 0 15 0 7.5 7.5 0 1 0-15 0M12 9.5v4l2.5 1.5M9.5 2.8h5",
  bell: "M6 16.5V11a6 6 0 0 1 12 0v5.5l1.5 1.5h-15zM10.5 21h3",
  list: "M4 7l1.5 1.5L8 5.5M4 16l1.5 1.5L8 14.5M12 7.5h8M12 16.5h8",
  edit: "M5 19l1-4L16.5 4.5l3 3L9 18zM14 7l3 3",
  tool: "M13 3L5.5 13.5h6L11 21l7.5-10.5h-6z",
  bookmark: "M7 4h10v16l-5-3.5L7 20z",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.6 2.2c-.8.5-1.1 1-1.1 1.8M12 16.5v.2`,
  cloud: "M7 18.5a4.2 4.2 0 0 1-.4-8.4 5.5 5.5 0 0 1 10.7-.6 4.5 4.5 0 0 1-.3 9z",
  home: "M4 10.5L12 4l8 6.5V18a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2zM10 16h4",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS(svg.namespaceURI, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}

/** Gives each element of the page that has `data-icon` its icon. */
export function drawIcons() {
  for (const element of document.querySelectorAll("[data-icon]")) {
    element.prepend(icon(/** @type {IconName} */ (element.getAttribute("data-icon"))));
  }
}
