// Connects the view store to the renderer. `data-idle` marks a page with nothing left to draw.
/** @import { Renderer } from "../render/renderer.js" */
/** @import { ViewPayload } from "../state/payload-types.js" */
import { createRenderer } from "../render/renderer.js";
import { viewStore } from "../state/app-state.js";
import { setDashProps } from "./dash-bridge.js";
import { positionHandles } from "./handles.js";
import { announceText } from "./notice.js";

/** @type {Renderer | null} */
let renderer = null;

/** @param {ViewPayload} payload */
export function mountScene(payload) {
  renderer = createRenderer(payload, {
    drawFigure: (index, figure) => setDashProps(`graph-${index}`, { figure }),
    onFigureUpdated: positionHandles,
  });
}

export function resetZoom() {
  renderer?.resetZoom();
}

function clearIdleMarker() {
  delete document.documentElement.dataset.idle;
}

viewStore.addListener("request", clearIdleMarker);
viewStore.addListener("unmount", clearIdleMarker);
viewStore.addListener("payload", () => renderer?.render(viewStore.getPayload()));
viewStore.addListener("idle", async () => {
  const request = viewStore.getRequest();
  const isStillIdle = () => viewStore.isIdle() && viewStore.getRequest() === request;
  announceText(viewStore.getPayload().summary);
  await renderer?.redrawAll(isStillIdle);
  if (isStillIdle()) document.documentElement.dataset.idle = "";
});
