// A slider's own value is an index into its list of values.

/** @param {string} text A value as a link writes it. */
export const formatForDisplay = (text) => text.replace("inf", "∞");

/**
 * @param {HTMLInputElement} slider
 * @param {string[]} values
 * @param {string} value
 */
export function positionThumb(slider, values, value) {
  const [index, maxIndex] = [values.indexOf(value), values.length - 1];
  slider.max = String(maxIndex);
  slider.value = String(index);
  slider.style.setProperty("--fill", String(index / maxIndex));
  slider.setAttribute("aria-valuetext", value.replace("inf", "infinity"));
}
