// The entry point of an exported HTML file: one slider, over the payloads that the file holds.
/** @import { Figure, StandaloneState } from "./state/payload-types.js" */
import "./render/theme.js";
import { getElement, queryAll } from "./render/dom.js";
import { createRenderer } from "./render/renderer.js";
import { formatForDisplay, positionThumb } from "./render/slider.js";
import { applyPayloadDiffs } from "./state/payload-diff.js";

const IDLE_DELAY_MS = 300;

/** @type {StandaloneState} */
const state = JSON.parse(getElement("#state").textContent);
const [initialPayload, ...sliderPayloads] = applyPayloadDiffs(state.batch);
/** @type {HTMLInputElement} */
const slider = getElement("#slider");
const graphs = queryAll(".graph > div");
/** @type {ReturnType<typeof setTimeout> | undefined} */
let idleTimer;

/**
 * @param {number} index
 * @param {Figure} figure
 */
function drawFigure(index, { data, layout }) {
  const config = { ...state.plotly_config, responsive: true };
  Plotly.react(graphs[index], data, structuredClone(layout), config);
}

function renderSliderValue() {
  const value = state.slider_values[slider.valueAsNumber];
  positionThumb(slider, state.slider_values, value);
  getElement("output").textContent = formatForDisplay(value);
}

initialPayload.figures.forEach((figure, index) => drawFigure(index, figure));
const renderer = createRenderer(initialPayload, { drawFigure });
renderSliderValue();

slider.addEventListener("input", () => {
  clearTimeout(idleTimer);
  idleTimer = undefined;
  renderSliderValue();
  renderer.render(sliderPayloads[slider.valueAsNumber]);
});
slider.addEventListener("change", () => {
  idleTimer = setTimeout(() => renderer.redrawAll(() => idleTimer !== undefined), IDLE_DELAY_MS);
});
