// The options that change how a view is shown: projector, embed, pin, the enlarged figure, theme.
import { getAncestor, queryAll } from "../render/dom.js";
import { toggleTheme } from "../render/theme.js";
import { viewStore } from "../state/app-state.js";
import { registerActions } from "./actions.js";

const TOGGLE_ACTIONS = { pin: "togglePin", projector: "toggleProjector" };

function renderDisplayOptions() {
  const { displayOptions } = viewStore.getRequest();
  for (const mode of ["embed", "projector"])
    document.documentElement.classList.toggle(mode, Boolean(displayOptions[mode]));
  for (const [option, action] of Object.entries(TOGGLE_ACTIONS)) {
    const button = document.querySelector(`[data-action=${action}]`);
    const isPressed = String(Boolean(displayOptions[option]));
    if (button && button.ariaPressed !== isPressed) button.ariaPressed = isPressed;
  }
  const blocks = queryAll("[data-figure]");
  const enlargedIndex = Math.min(Number(displayOptions.focus), blocks.length) - 1;
  blocks.forEach((block, index) => block.classList.toggle("is-enlarged", index === enlargedIndex));
}

/**
 * @param {string} name
 * @param {string} enabledValue
 */
function toggleOption(name, enabledValue) {
  const isEnabled = Boolean(viewStore.getRequest().displayOptions[name]);
  viewStore.updateRequest({ displayOptions: { [name]: isEnabled ? "" : enabledValue } });
}

viewStore.addListener("request", renderDisplayOptions);
viewStore.addListener("payload", renderDisplayOptions);
registerActions({
  toggleTheme,
  toggleProjector: () => toggleOption("projector", "1"),
  togglePin: () => toggleOption("pin", viewStore.getPayload().pin),
  enlargeFigure(button) {
    const focus = button && getAncestor(button, "[data-figure]").dataset.figure;
    if (focus) viewStore.updateRequest({ displayOptions: { focus } });
  },
});
