// A row that leads to another panel.

/** @import { IconName } from "../icons.js" */
/** @import { Panel } from "../sheet.js" */
import { titled } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { openSheet } from "../sheet.js";

/** @param {IconName} name @param {Panel} panel @param {string} [detail] */
export const link = (name, panel, detail) =>
  h(
    "button",
    { type: "button", className: "row link", onclick: () => openSheet(panel) },
    icon(name),
    titled(panel.title, detail),
    icon("right"),
  );
