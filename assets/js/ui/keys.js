// Keyboard shortcuts. components/page/app_layout.py lists them for the user.
import { hasElement } from "../render/dom.js";
import { getPreference, setPreference } from "../render/preferences.js";
import { viewStore } from "../state/app-state.js";
import { registerActions, runAction } from "./actions.js";
import { setDashProps } from "./dash-bridge.js";

/** @typedef {Record<string, string | undefined>} ActionsByKey */
/** @type {ActionsByKey} */
const GLOBAL_LETTER_ACTIONS = { p: "togglePlay", t: "toggleTheme", "?": "openHelp" };
/** @type {ActionsByKey} */
const LAB_LETTER_ACTIONS = {
  ...GLOBAL_LETTER_ACTIONS,
  g: "togglePin",
  n: "incrementSeed",
  r: "resetView",
  s: "saveExport",
  f: "toggleProjector",
};
/** @type {ActionsByKey} */
const PAGING_ACTIONS = { PageDown: "goToNextStep", PageUp: "goToPreviousStep" };
/** @type {ActionsByKey} */
const ARROW_ACTIONS = { ArrowRight: "goToNextStep", ArrowLeft: "goToPreviousStep" };
const ARROW_KEY_CONSUMERS = "input, select, textarea, .handles, [tabindex='0']";
const TEXT_KEY_CONSUMERS = "input[type=text], select, textarea";

const areLetterShortcutsOff = () => getPreference("letters") === "off";

/**
 * @param {string} key
 * @param {Element} target
 * @returns {string | undefined}
 */
function findAction(key, target) {
  const isLabPage = hasElement(".lesson");
  if (key === "Escape")
    return viewStore.getRequest().displayOptions.projector ? "toggleProjector" : undefined;
  if (isLabPage && PAGING_ACTIONS[key]) return PAGING_ACTIONS[key];
  if (isLabPage && ARROW_ACTIONS[key] && !target.closest(ARROW_KEY_CONSUMERS))
    return ARROW_ACTIONS[key];
  if (target.matches(TEXT_KEY_CONSUMERS) || areLetterShortcutsOff()) return undefined;
  return (isLabPage ? LAB_LETTER_ACTIONS : GLOBAL_LETTER_ACTIONS)[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (hasModifier || !viewStore.isMounted() || hasElement(".modal")) return;
  const action = event.target instanceof Element ? findAction(event.key, event.target) : undefined;
  if (!action) return;
  event.preventDefault();
  runAction(action);
});

registerActions({
  openHelp: () => setDashProps("help", { is_open: true }),
  toggleShortcuts(button) {
    const newState = areLetterShortcutsOff() ? "on" : "off";
    setPreference("letters", newState);
    if (button) button.textContent = `One-letter shortcuts are ${newState}`;
  },
});
