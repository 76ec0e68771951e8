// Moves the SVG nodes that Plotly has drawn to the positions of another figure of the same
// structure. That takes about 2 ms, where a redraw takes about 100 ms.
/** @import { FigurePayload, Trace } from "../state/payload-types.js" */
/** @import { Graph, PlotAxis } from "./plotly-internals.js" */
import * as plotly from "./plotly-internals.js";

const MAX_COORDINATE_PX = 2e4; // much larger coordinates break a path

/** @typedef {{ x: PlotAxis, y: PlotAxis }} Axes */
/**
 * Returns false if the group lacks the nodes that the trace needs.
 * @typedef {(group: SVGGElement, trace: Trace, axes: Axes) => boolean} TraceUpdater
 */

/** @type {WeakMap<Graph, Trace[]>} */
const renderedTraces = new WeakMap();

/**
 * @param {PlotAxis} axis
 * @param {number | null} value Null is a gap, and gives NaN.
 */
function toClampedPixel(axis, value) {
  if (value === null) return NaN;
  const pixel = Math.max(-MAX_COORDINATE_PX, Math.min(MAX_COORDINATE_PX, axis.toPixel(value)));
  return Math.round(pixel * 100) / 100;
}

/**
 * One path segment for each run of at least two points between gaps.
 * @param {Trace} trace
 * @param {Axes} axes
 */
function buildPathSegments(trace, axes) {
  const segments = [];
  let segment = "";
  for (let index = 0; index < trace.x.length; index++) {
    const x = toClampedPixel(axes.x, trace.x[index]);
    const y = toClampedPixel(axes.y, trace.y[index]);
    if (!Number.isNaN(x + y)) segment += `${segment ? "L" : "M"}${x},${y}`;
    else if (segment) {
      segments.push(segment);
      segment = "";
    }
  }
  return [...segments, segment].filter((path) => path.includes("L"));
}

/** @type {TraceUpdater} */
function updateLines(group, trace, axes) {
  const segments = buildPathSegments(trace, axes);
  if (trace.fill === "toself")
    plotly.getFillPath(group)?.setAttribute("d", segments.map((segment) => `${segment}Z`).join(""));
  if (trace.mode !== "lines") return true;
  const paths = plotly.getLinePaths(group);
  // Many short paths paint faster than one long one, so only the last takes several segments.
  paths.forEach((path, index) => {
    const isLast = index === paths.length - 1;
    path.setAttribute("d", isLast ? segments.slice(index).join("") : (segments[index] ?? ""));
  });
  return paths.length > 0 || segments.length === 0;
}

/**
 * Draws all the points as one path of zero-length segments with round caps.
 * @type {TraceUpdater}
 */
function updateScatter(group, trace, axes) {
  /** @type {SVGPathElement | null} */
  let path = group.querySelector(".scatter-path");
  if (!path) {
    path = group.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
    path.classList.add("scatter-path");
  }
  let commands = "";
  for (let index = 0; index < trace.x.length; index++) {
    const x = toClampedPixel(axes.x, trace.x[index]);
    const y = toClampedPixel(axes.y, trace.y[index]);
    if (!Number.isNaN(x + y)) commands += `M${x},${y}h0`;
  }
  path.style.stroke = trace.marker.color;
  path.style.strokeWidth = trace.marker.size;
  path.setAttribute("d", commands);
  return true;
}

/** @type {TraceUpdater} */
function updateMarkers(group, trace, axes) {
  const nodes = plotly.getMarkerNodes(group);
  nodes.forEach((node, index) => {
    const x = toClampedPixel(axes.x, trace.x[index]);
    const y = toClampedPixel(axes.y, trace.y[index]);
    node.setAttribute("transform", `translate(${x},${y})`);
  });
  return nodes.length === trace.x.length;
}

/** @type {TraceUpdater} */
function updateLabels(group, trace, axes) {
  const nodes = plotly.getTextNodes(group);
  nodes.forEach((node, index) => {
    node.setAttribute("x", String(toClampedPixel(axes.x, trace.x[index])));
    node.setAttribute("y", String(toClampedPixel(axes.y, trace.y[index])));
    plotly.setLabelText(node, trace.text[index]);
  });
  return nodes.length === trace.x.length;
}

/** @type {TraceUpdater} */
function updateTrace(group, trace, axes) {
  if (trace.meta?.scatter) return updateScatter(group, trace, axes);
  group.querySelector(".scatter-path")?.remove(); // Plotly reuses a group for another trace
  if (trace.mode === "markers") return updateMarkers(group, trace, axes);
  if (trace.mode === "text") return updateLabels(group, trace, axes);
  return updateLines(group, trace, axes);
}

/**
 * @param {Graph} graph
 * @param {FigurePayload} figure
 * @returns {boolean} False if the graph has another structure, so that Plotly must redraw it.
 */
export function updateSvgTraces(graph, figure) {
  if (plotly.getStructureHash(graph) !== figure.layout.meta) return false;
  const previousTraces = renderedTraces.get(graph) ?? [];
  let isComplete = true;
  for (const { group, traceIndex } of plotly.getTraceGroups(graph)) {
    const trace = figure.data[traceIndex];
    if (trace === previousTraces[traceIndex]) continue;
    if (!updateTrace(group, trace, plotly.getAxes(graph, trace))) isComplete = false;
  }
  renderedTraces.set(graph, figure.data);
  return isComplete;
}

/** @param {Graph} graph */
export function invalidateTraceCache(graph) {
  renderedTraces.delete(graph);
}
