// The notice at the bottom of the page, and announcements for screen readers.
import { getElement, setText } from "../render/dom.js";
import { viewStore } from "../state/app-state.js";
import { registerActions } from "./actions.js";

export const CONNECTION_LOST_MESSAGE =
  "Lost contact with the server. Your settings and data are kept, and the page keeps trying.";

const isConnectionLost = () => getElement("#notice-text").textContent === CONNECTION_LOST_MESSAGE;

/** @param {string} text An empty text hides the notice. */
export function showNotice(text) {
  setText(getElement("#notice-text"), text);
  getElement("#notice").hidden = !text;
}

/** @param {string} text */
export function announceText(text) {
  setText(getElement("#live-region"), text);
}

viewStore.addListener("request", () => {
  if (!isConnectionLost()) showNotice("");
});
viewStore.addListener("connection-restored", () => {
  if (isConnectionLost()) showNotice("");
});
viewStore.addListener("connection-lost", () => showNotice(CONNECTION_LOST_MESSAGE));
viewStore.addListener("error", showNotice);
registerActions({ dismissNotice: () => showNotice("") });
