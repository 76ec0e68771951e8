// The only module that uses Plotly's private properties and the structure of its SVG.
// requirements.txt bounds Plotly's major version for this reason.
/** @import { Trace } from "../state/payload-types.js" */
import { queryAll } from "./dom.js";

/**
 * @typedef {HTMLElement & {
 *   _fullLayout: Record<string, any>,
 *   on: (event: string, listener: () => void) => void,
 * }} Graph
 */

/**
 * @typedef {object} PlotAxis
 * @property {(value: number) => number} toPixel From the start of the plot area.
 * @property {(pixel: number) => number} toValue
 * @property {number} offsetPx The start of the plot area within the graph.
 * @property {number} lengthPx
 * @property {number} span The length of the visible range, in data units.
 */

/**
 * @param {ParentNode} container
 * @returns {Graph | null} Null until Plotly has drawn it.
 */
export function findGraph(container) {
  const graph = /** @type {Graph | null} */ (container.querySelector(".js-plotly-plot"));
  return graph?._fullLayout ? graph : null;
}

/**
 * The structure hash of the figure that Plotly last drew.
 * @param {Graph} graph
 */
export const getStructureHash = (graph) => graph._fullLayout.meta;

/**
 * @param {Graph} graph
 * @param {Trace} trace
 * @returns {{ x: PlotAxis, y: PlotAxis }}
 */
export function getAxes(graph, trace) {
  /** @param {"x" | "y"} direction */
  function wrapAxis(direction) {
    const suffix = trace[`${direction}axis`]?.slice(1) ?? "";
    const axis = graph._fullLayout[`${direction}axis${suffix}`];
    return {
      toPixel: (/** @type {number} */ value) => axis.c2p(value, true),
      toValue: (/** @type {number} */ pixel) => axis.p2c(pixel),
      offsetPx: axis._offset,
      lengthPx: axis._length,
      span: Math.abs(axis.range[1] - axis.range[0]),
    };
  }
  return { x: wrapAxis("x"), y: wrapAxis("y") };
}

/**
 * Subplots reorder the groups and an empty trace has none, so each comes with its trace's index.
 * @param {Graph} graph
 * @returns {{ group: SVGGElement, traceIndex: number }[]}
 */
export function getTraceGroups(graph) {
  /** @type {(SVGGElement & { __data__: { trace: { index: number } }[] })[]} */
  const groups = queryAll(".scatterlayer > .trace", graph);
  return groups.map((group) => ({ group, traceIndex: group.__data__[0].trace.index }));
}

/** @param {SVGGElement} group */
export const getFillPath = (group) => group.querySelector(".js-fill");

/** @param {SVGGElement} group */
export const getLinePaths = (group) => group.querySelectorAll(".js-line");

/** @param {SVGGElement} group */
export const getMarkerNodes = (group) => group.querySelectorAll(".point");

/** @param {SVGGElement} group */
export const getTextNodes = (group) => group.querySelectorAll("text");

/**
 * Plotly skips a label whose `data-unformatted` matches, so the two must change together.
 * @param {SVGTextElement} node
 * @param {string} escapedText
 */
export function setLabelText(node, escapedText) {
  if (node.dataset.unformatted === escapedText) return;
  node.dataset.unformatted = escapedText;
  node.textContent = escapedText.includes("&")
    ? new DOMParser().parseFromString(escapedText, "text/html").body.textContent
    : escapedText;
}
