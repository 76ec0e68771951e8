// Sliders, text inputs, switches and presets. They update the request, and show its settings.
/** @import { InitialState, SliderValues } from "../state/payload-types.js" */
import { getAncestor, getElement, queryAll } from "../render/dom.js";
import { formatForDisplay, positionThumb } from "../render/slider.js";
import { prefetcher, viewStore } from "../state/app-state.js";
import { addDelegatedListener } from "./actions.js";

export const IDLE_DEBOUNCE_MS = 450; // without input for this long, a key counts as released

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {HTMLElement} block
 * @property {HTMLInputElement} field A text input, a checkbox, or a select.
 * @property {HTMLInputElement[]} sliders
 * @property {HTMLButtonElement[]} presets
 * @property {string | null} renderedText
 * @property {boolean} isEditing Whether the field holds text that is not committed yet.
 */

/** @type {Map<string, Control>} */
let controls = new Map();
/** @type {SliderValues} */
let defaultSliderValues = {};
/** @type {SliderValues} */
let currentSliderValues = {};
/** @type {WeakMap<HTMLInputElement, { value: string, values: string[] }>} */
const renderedThumbs = new WeakMap();
/**
 * The slider that made the latest request. Its values must not change while it is in use.
 * @type {HTMLInputElement | null}
 */
let activeSlider = null;
let isUpdatingFromSlider = false;

/** @param {Element} element */
export const getParamName = (element) => getAncestor(element, "[data-param]").dataset.param ?? "";
/** @param {HTMLInputElement} slider */
const getSliderKey = (slider) => slider.dataset.slider ?? "";
/** @param {HTMLInputElement} slider */
export const getSliderValues = (slider) => currentSliderValues[getSliderKey(slider)];
/**
 * The coordinate of a point that this slider sets, or 0 for a number.
 * @param {HTMLInputElement} slider
 */
const getCoordinateIndex = (slider) => Number(getSliderKey(slider).split(".")[1] ?? 0);
/**
 * The parameter's coordinates, or its fitted value if it is left empty.
 * @param {string} name
 */
const getCoordinates = (name) =>
  (viewStore.getRequest().settings[name] || (viewStore.getPayload().fitted[name] ?? "")).split(",");

/**
 * The parameter's whole text when this slider has `value`.
 * @param {HTMLInputElement} slider
 * @param {string} value
 */
function formatSetting(slider, value) {
  if (!getSliderKey(slider).includes(".")) return value;
  const coordinates = getCoordinates(getParamName(slider));
  coordinates[getCoordinateIndex(slider)] = value;
  return coordinates.join(",");
}

/** @param {InitialState} state */
export function mountControls(state) {
  controls = new Map(
    queryAll("[data-param]:not([data-option])").map((block) => {
      /** @type {Control} */
      const control = {
        name: getParamName(block),
        block,
        field: getElement("[id^=input-]", block),
        sliders: queryAll("[data-slider]", block),
        presets: queryAll("[data-action=applyPreset]", block),
        renderedText: null,
        isEditing: false,
      };
      return [control.name, control];
    }),
  );
  defaultSliderValues = state.slider_values;
  currentSliderValues = { ...defaultSliderValues };
}

function renderControls() {
  const { settings } = viewStore.getRequest();
  const payload = viewStore.getPayload();
  for (const control of controls.values()) {
    const { name, block, field } = control;
    block.toggleAttribute("hidden", payload.hidden_params.includes(name));
    for (const slider of control.sliders) renderSlider(slider, name);
    for (const preset of control.presets) renderPreset(preset, name);
    const text = settings[name] || (payload.fitted_rounded[name] ?? "");
    if (text === control.renderedText || control.isEditing) continue;
    control.renderedText = text;
    if (field.type === "checkbox") field.checked = text === "true";
    else field.value = field.type === "text" ? formatForDisplay(text) : text;
  }
}

/**
 * @param {HTMLInputElement} slider
 * @param {string} name
 */
function renderSlider(slider, name) {
  const key = getSliderKey(slider);
  if (slider !== activeSlider)
    currentSliderValues[key] =
      viewStore.getPayload().slider_values[key] ?? defaultSliderValues[key];
  const values = currentSliderValues[key];
  const value = getCoordinates(name)[getCoordinateIndex(slider)];
  const rendered = renderedThumbs.get(slider);
  if (!values.includes(value) || (rendered?.value === value && rendered.values === values)) return;
  renderedThumbs.set(slider, { value, values });
  positionThumb(slider, values, value);
}

/**
 * @param {HTMLButtonElement} button
 * @param {string} name
 */
function renderPreset(button, name) {
  const { presetIndex } = button.dataset;
  if (presetIndex) button.value = viewStore.getPayload().presets[name][Number(presetIndex)];
  button.toggleAttribute("disabled", Boolean(presetIndex) && !button.value);
  button.classList.toggle("is-selected", button.value === viewStore.getRequest().settings[name]);
}

/** @param {HTMLInputElement} slider */
export function prefetchSliderValues(slider) {
  prefetcher.prefetchPayloads({
    request: viewStore.getRequest(),
    param: getParamName(slider),
    values: getSliderValues(slider).map((value) => formatSetting(slider, value)),
    getThumbIndex: () => slider.valueAsNumber,
  });
}

/**
 * @param {HTMLInputElement} slider
 * @param {number} index
 */
export function moveSlider(slider, index) {
  const settings = {
    [getParamName(slider)]: formatSetting(slider, getSliderValues(slider)[index]),
  };
  setEditing(slider, false);
  activeSlider = slider;
  isUpdatingFromSlider = true;
  viewStore.updateRequest({ settings }, { idleDelayMs: IDLE_DEBOUNCE_MS });
  isUpdatingFromSlider = false;
  prefetchSliderValues(slider);
}

/**
 * @param {Element} element Any part of the control.
 * @param {boolean} isEditing
 */
function setEditing(element, isEditing) {
  const control = controls.get(getParamName(element));
  if (control) control.isEditing = isEditing;
}

/** @param {HTMLInputElement} field */
function commitField(field) {
  const control = controls.get(getParamName(field));
  if (!control) return;
  Object.assign(control, { isEditing: false, renderedText: null });
  const text = field.type === "checkbox" ? String(field.checked) : field.value.trim();
  viewStore.updateRequest({ settings: { [control.name]: text } });
}

viewStore.addListener("request", () => {
  if (!isUpdatingFromSlider) activeSlider = null;
  renderControls();
});
viewStore.addListener("payload", renderControls);

addDelegatedListener("input", "[data-slider]", (slider) =>
  moveSlider(slider, slider.valueAsNumber),
);
addDelegatedListener("input", ".text-input", (field) => setEditing(field, true));
addDelegatedListener("focusout", ".text-input", (field) => {
  if (controls.get(getParamName(field))?.isEditing) commitField(field);
});
addDelegatedListener("change", "[data-param]:not([data-option]) > [id^=input-]", commitField);
addDelegatedListener("pointerover", "[data-slider]", prefetchSliderValues);
addDelegatedListener("focusin", "[data-slider]", prefetchSliderValues);
