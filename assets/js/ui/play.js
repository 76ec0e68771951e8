// Slider animations, and the controls that start or interrupt them.
import { getAncestor, getElement } from "../render/dom.js";
import { reducedMotionQuery } from "../render/preferences.js";
import { viewStore } from "../state/app-state.js";
import { addDelegatedListener, registerActions } from "./actions.js";
import { getParamName, getSliderValues, moveSlider, prefetchSliderValues } from "./controls.js";

const SWEEP_DURATION_MS = 6000; // from one end of the slider to the other
const REDUCED_MOTION_STEP_MS = 1000;
const MAX_DRAW_DURATION_MS = 3500;
const SEED_COUNT = 2 ** 32;

/** @type {number | null} */
let animationFrameId = null;

const findPlayButton = () => document.querySelector("[data-action=togglePlay]");

/**
 * @param {HTMLInputElement} slider
 * @param {(elapsedMs: number) => number} getIndexAt
 */
function animateSlider(slider, getIndexAt, durationMs = Infinity) {
  stopAnimation();
  prefetchSliderValues(slider);
  viewStore.setInteractionActive(true);
  const startTime = performance.now();
  let lastIndex = NaN;
  function renderFrame() {
    const elapsedMs = Math.min(performance.now() - startTime, durationMs);
    const index = Math.round(getIndexAt(elapsedMs));
    if (index !== lastIndex) moveSlider(slider, index);
    lastIndex = index;
    if (elapsedMs < durationMs && slider.isConnected && !slider.closest("[hidden]"))
      animationFrameId = requestAnimationFrame(renderFrame);
    else stopAnimation();
  }
  animationFrameId = requestAnimationFrame(renderFrame);
}

export function stopAnimation() {
  if (animationFrameId === null) return;
  cancelAnimationFrame(animationFrameId);
  animationFrameId = null;
  findPlayButton()?.setAttribute("aria-pressed", "false");
  viewStore.setInteractionActive(false);
}

function togglePlay() {
  if (findPlayButton()?.ariaPressed === "true") return stopAnimation();
  /** @type {HTMLInputElement} */
  const slider = getElement("[data-param]:not([hidden]) [data-slider]");
  const [startIndex, maxIndex] = [slider.valueAsNumber, Number(slider.max)];
  const stepIntervalMs = reducedMotionQuery.matches ? REDUCED_MOTION_STEP_MS : 1;
  animateSlider(slider, (elapsedMs) => {
    const steppedMs = elapsedMs - (elapsedMs % stepIntervalMs);
    const distance = (startIndex + (maxIndex * steppedMs) / SWEEP_DURATION_MS) % (2 * maxIndex);
    return maxIndex - Math.abs(maxIndex - distance); // a triangle wave
  });
  findPlayButton()?.setAttribute("aria-pressed", "true");
}

/** @param {HTMLButtonElement} [button] */
function applyPreset(button) {
  stopAnimation();
  if (button) viewStore.updateRequest({ settings: { [getParamName(button)]: button.value } });
}

/** @param {HTMLButtonElement} [button] Its value is the number of experiments to animate up to. */
function drawExperiments(button) {
  if (!button) return;
  /** @type {HTMLInputElement} */
  const slider = getElement("[data-slider]", getAncestor(button, "[data-param]"));
  const targetIndex = getSliderValues(slider).indexOf(button.value);
  if (targetIndex < 0 || reducedMotionQuery.matches) return applyPreset(button);
  const durationMs = Math.min(300 + 130 * targetIndex, MAX_DRAW_DURATION_MS);
  animateSlider(slider, (elapsedMs) => (targetIndex * elapsedMs) / durationMs, durationMs);
}

function addExperiment() {
  stopAnimation();
  const experiments = String(Number(viewStore.getRequest().settings.experiments) + 1);
  viewStore.updateRequest({ settings: { experiments } });
}

function incrementSeed() {
  const { seed } = viewStore.getRequest().settings;
  if (seed)
    viewStore.updateRequest({ settings: { seed: String((Number(seed) + 1) % SEED_COUNT) } });
}

addDelegatedListener("pointerdown", "[data-slider]", () => {
  stopAnimation();
  viewStore.setInteractionActive(true);
  const controller = new AbortController();
  function endDrag() {
    controller.abort();
    viewStore.setInteractionActive(false);
  }
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, endDrag, { signal: controller.signal });
});

viewStore.addListener("unmount", stopAnimation);
registerActions({ togglePlay, applyPreset, drawExperiments, addExperiment, incrementSeed });
