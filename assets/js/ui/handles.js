// Draggable points. Each has a button over it, so that mouse, touch and keyboard all work.
/** @import { Graph, PlotAxis } from "../render/plotly-internals.js" */
/** @import { FigurePayload } from "../state/payload-types.js" */
import { getElement, queryAll } from "../render/dom.js";
import { getAxes } from "../render/plotly-internals.js";
import { viewStore } from "../state/app-state.js";
import { addDelegatedListener } from "./actions.js";
import { IDLE_DEBOUNCE_MS } from "./controls.js";
import { stopAnimation } from "./play.js";

const MAX_COORDINATE = 1e6; // LOCATION_LIMITS in components/core/params.py
const ROUNDING_STEPS_PER_AXIS = 200;
const SHIFT_KEY_MULTIPLIER = 5;
/** @type {Record<string, number[] | undefined>} */
const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/**
 * @typedef {object} Handle
 * @property {string} param Its text is one number, one point, or points separated by `;`.
 * @property {number} pointIndex
 * @property {Graph} graph
 * @property {PlotAxis[]} axes x, then y.
 * @property {string} renderedKey
 */

/** @type {WeakMap<Element, Handle>} */
const handlesByButton = new WeakMap();

/**
 * @param {HTMLElement} block
 * @param {Graph} graph
 * @param {FigurePayload} figure
 */
export function positionHandles(block, graph, figure) {
  const layer = getElement(".handles", block);
  const buttons = queryAll("button", layer);
  const points = figure.data
    .filter((trace) => trace.meta?.drag)
    .flatMap((trace) => Array.from(trace.x, (_, pointIndex) => ({ trace, pointIndex })));
  for (const button of buttons.slice(points.length)) button.remove();
  for (const [index, { trace, pointIndex }] of points.entries()) {
    const button = buttons[index] ?? layer.appendChild(document.createElement("button"));
    const { x: xAxis, y: yAxis } = getAxes(graph, trace);
    const [left, top] = [xAxis.toPixel(trace.x[pointIndex]), yAxis.toPixel(trace.y[pointIndex])];
    const param = trace.meta.drag;
    const translation = `${left + xAxis.offsetPx}px ${top + yAxis.offsetPx}px`;
    const renderedKey = `${param} ${pointIndex} ${translation}`;
    const isUnchanged = handlesByButton.get(button)?.renderedKey === renderedKey;
    handlesByButton.set(button, { param, pointIndex, graph, axes: [xAxis, yAxis], renderedKey });
    if (isUnchanged) continue;
    const isInView =
      left >= -1 && left <= xAxis.lengthPx + 1 && top >= -1 && top <= yAxis.lengthPx + 1;
    button.hidden = !isInView && button !== document.activeElement;
    button.dataset.handle = param;
    button.style.translate = translation;
    const label = param.replace("_", " ") + (trace.x.length > 1 ? ` ${pointIndex + 1}` : "");
    button.setAttribute("aria-label", `Move ${label}: drag, or use the arrow keys`);
  }
}

/**
 * Dragged values are rounded to this power of ten, which keeps them short.
 * @param {PlotAxis} axis
 */
const getRoundingExponent = (axis) => Math.floor(Math.log10(axis.span / ROUNDING_STEPS_PER_AXIS));

/**
 * @param {number} value
 * @param {PlotAxis} axis
 */
function formatCoordinate(value, axis) {
  const exponent = getRoundingExponent(axis);
  const clamped = Math.max(-MAX_COORDINATE, Math.min(MAX_COORDINATE, value));
  return String(Number(`${Math.round(clamped / 10 ** exponent)}e${exponent}`));
}

/** @param {Handle} handle */
const getPointTexts = (handle) => viewStore.getRequest().settings[handle.param].split(";");

/**
 * @param {Handle} handle
 * @param {(value: number, dimension: number) => number} getTargetValue From the current coordinate.
 */
function moveHandle(handle, getTargetValue) {
  const points = getPointTexts(handle);
  const currentText = points.join(";");
  points[handle.pointIndex] = points[handle.pointIndex]
    .split(",")
    .map((text, dimension) =>
      formatCoordinate(getTargetValue(Number(text), dimension), handle.axes[dimension]),
    )
    .join(",");
  const text = points.join(";");
  if (text !== currentText)
    viewStore.updateRequest(
      { settings: { [handle.param]: text } },
      { idleDelayMs: IDLE_DEBOUNCE_MS },
    );
}

/**
 * @param {Handle} handle
 * @param {PointerEvent} event
 */
function dragHandle(handle, event) {
  const bounds = handle.graph.getBoundingClientRect();
  const scale = handle.graph.offsetWidth / bounds.width; // projector mode scales the figure
  const pointerPx = [event.clientX - bounds.left, event.clientY - bounds.top];
  moveHandle(handle, (_, dimension) => {
    const axis = handle.axes[dimension];
    const pixel = pointerPx[dimension] * scale - axis.offsetPx;
    return axis.toValue(Math.max(0, Math.min(axis.lengthPx, pixel)));
  });
}

addDelegatedListener("pointerdown", "[data-handle]", (button, event) => {
  stopAnimation();
  button.setPointerCapture(event.pointerId);
  viewStore.setInteractionActive(true);
});

addDelegatedListener("pointermove", "[data-handle]", (button, event) => {
  const handle = handlesByButton.get(button);
  if (handle && button.hasPointerCapture(event.pointerId)) dragHandle(handle, event);
});

// The target is the document if the button was removed during the drag.
document.addEventListener("lostpointercapture", ({ target }) => {
  if (target === document || (target instanceof Element && handlesByButton.has(target)))
    viewStore.setInteractionActive(false);
});

addDelegatedListener("keydown", "[data-handle]", (button, event) => {
  const handle = handlesByButton.get(button);
  if (!handle) return;
  const direction = ARROW_DIRECTIONS[event.key];
  const points = getPointTexts(handle);
  if (direction) {
    event.preventDefault();
    const multiplier = event.shiftKey ? SHIFT_KEY_MULTIPLIER : 1;
    moveHandle(handle, (value, dimension) => {
      const step = 10 ** (getRoundingExponent(handle.axes[dimension]) + 1) * multiplier;
      return value + direction[dimension] * step;
    });
  } else if (["Delete", "Backspace"].includes(event.key) && points.length > 1) {
    const text = points.toSpliced(handle.pointIndex, 1).join(";");
    viewStore.updateRequest({ settings: { [handle.param]: text } });
  }
});
