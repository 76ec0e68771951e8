// The page's entry point: starts Dash, and mounts each lab's page once Dash has built it.
/** @import { InitialState } from "./state/payload-types.js" */
import "./ui/display-options.js";
import "./ui/exports.js";
import "./ui/keys.js";
import "./ui/print.js";
import { viewStore } from "./state/app-state.js";
import { mountControls } from "./ui/controls.js";
import { startDash } from "./ui/dash-bridge.js";
import { getLoadedDataset, mountDataPanel } from "./ui/data.js";
import { showNotice } from "./ui/notice.js";
import { completeNavigation, getLocation, updateUrl } from "./ui/router.js";
import { mountScene } from "./ui/scene.js";
import { mountSteps } from "./ui/steps.js";

/** @param {InitialState} state */
function mountPage(state) {
  if (!completeNavigation(state)) return;
  const { lab, payload, display_options: displayOptions } = state;
  mountControls(state);
  mountSteps(state);
  mountDataPanel(state);
  mountScene(payload);
  viewStore.mount({ lab, settings: payload.settings, displayOptions, dataset: null }, payload);
  updateUrl();
  // A guided step describes the example, so it opens without the user's data.
  const dataset = displayOptions.step ? null : getLoadedDataset(lab);
  if (dataset) viewStore.updateRequest({ dataset });
  showNotice(state.notices.join(" "));
}

startDash({ getLocation, mountPage });
