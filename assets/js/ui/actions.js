// Event delegation. Dash rebuilds the elements for each lab, so the listeners are on the document.
import { viewStore } from "../state/app-state.js";

/**
 * `button` is absent when a keyboard shortcut runs the action.
 * @typedef {(button?: HTMLButtonElement) => void} Action
 */

/** @type {Map<string, Action>} */
const actions = new Map();

/** @param {Record<string, Action>} actionsByName A button names its action in `data-action`. */
export function registerActions(actionsByName) {
  for (const [name, action] of Object.entries(actionsByName)) actions.set(name, action);
}

/**
 * @param {string} name
 * @param {HTMLButtonElement} [button]
 */
export function runAction(name, button) {
  const action = actions.get(name);
  if (!action) throw new Error(`no action is named ${name}`);
  action(button);
}

/**
 * Calls `listener` for an event whose target matches `selector`, while a view is mounted.
 * @template {keyof DocumentEventMap} K
 * @template {Element} [T=HTMLInputElement]
 * @param {K} type
 * @param {string} selector
 * @param {(target: T, event: DocumentEventMap[K]) => void} listener
 */
export function addDelegatedListener(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const { target } = event;
    if (viewStore.isMounted() && target instanceof Element && target.matches(selector))
      listener(/** @type {T} */ (target), event);
  });
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-action]") : null;
  if (!(button instanceof HTMLButtonElement)) return;
  if (viewStore.isMounted() || button.closest(".navbar-main, #notice"))
    runAction(button.dataset.action ?? "", button);
});
