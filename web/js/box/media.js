// The room's music, as the box plays it.

import { state } from "../state.js";
import { api, roomPath } from "./api.js";

/** @param {string} action @param {object} [more] */
export const controlMusic = (action, more) => api("POST", roomPath(state.room, "/media"), { action, ...more });
