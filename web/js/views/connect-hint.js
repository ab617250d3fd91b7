// Under a reply that says that something is not connected: how to connect it.

import { isPaired, state } from "../state.js";
import { button, note } from "./controls.js";
import { musicPanel } from "./panels/music.js";
import { partPanel } from "./panels/setup.js";
import { openSheet } from "./sheet.js";

/** @param {string} topic */
export function connectHint(topic) {
  if (topic === "media" && isPaired()) return button("Add music", () => openSheet(musicPanel));
  const part = topic === "home" || topic === "weather" || topic === "calendar" ? topic : "mcp";
  const what = { home: "Home Assistant", weather: "a forecast", calendar: "a calendar", mcp: "an MCP server for this" }[
    part
  ];
  if (state.me?.role !== "owner") return note(`The owner can connect ${what}, under Settings, Connections.`);
  return button(`Connect ${what}`, () => openSheet(partPanel(part)));
}
