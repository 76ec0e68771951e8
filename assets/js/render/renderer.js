// Renders payloads into one page: updates the figures, and writes the text that Python formatted.
/** @import { Figure, FigurePayload, ViewPayload } from "../state/payload-types.js" */
/** @import { Graph } from "./plotly-internals.js" */
import { getElement, queryAll, setText } from "./dom.js";
import { findGraph } from "./plotly-internals.js";
import { invalidateTraceCache, updateSvgTraces } from "./svg-updater.js";

const REDRAW_INTERVAL_MS = 16;

/**
 * @typedef {object} RendererOptions
 * @property {(index: number, figure: Figure) => void} drawFigure Has Plotly redraw a figure.
 * @property {(block: HTMLElement, graph: Graph, figure: FigurePayload) => void} [onFigureUpdated]
 */

/** @typedef {ReturnType<typeof createRenderer>} Renderer */

/**
 * @param {ViewPayload} initialPayload The one that Plotly is already drawing.
 * @param {RendererOptions} options
 */
export function createRenderer(initialPayload, { drawFigure, onFigureUpdated }) {
  const grid = getElement(".figures");
  const blocks = queryAll("[data-figure]");
  const readouts = queryAll("[data-readout]");
  const barFills = queryAll(".error-bar .fill");
  const sentence = getElement(".sentence");
  let payload = initialPayload;
  let lastDrawnFigures = [...initialPayload.figures];
  let zoomRevision = "";

  /**
   * Plotly restores its own node positions whenever it draws: on a resize, a zoom or a redraw.
   * @param {HTMLElement} block
   * @param {number} index
   */
  function reapplyAfterEachDraw(block, index) {
    if (!block.isConnected) return;
    const graph = findGraph(block);
    if (!graph) return void requestAnimationFrame(() => reapplyAfterEachDraw(block, index));
    const reapplyFigure = () => {
      if (!block.isConnected) return;
      invalidateTraceCache(graph);
      renderFigure(index);
      block.dataset.rendered = "";
    };
    graph.on("plotly_afterplot", reapplyFigure);
    reapplyFigure();
  }

  /** @param {number} index */
  function renderFigure(index) {
    const [block, figure] = [blocks[index], payload.figures[index]];
    const graph = findGraph(block);
    setText(getElement("figcaption span", block), figure.title);
    if (graph && updateSvgTraces(graph, figure)) onFigureUpdated?.(block, graph, figure);
    else redrawFigure(index);
  }

  /** @param {number} index */
  function redrawFigure(index) {
    const figure = payload.figures[index];
    if (lastDrawnFigures[index] === figure) return;
    lastDrawnFigures[index] = figure;
    const uirevision = figure.layout.uirevision + zoomRevision;
    drawFigure(index, { data: figure.data, layout: { ...figure.layout, uirevision } });
  }

  /** @param {ViewPayload} nextPayload */
  function render(nextPayload) {
    payload = nextPayload;
    const isWide = String(payload.is_wide);
    if (grid.dataset.wide !== isWide) grid.dataset.wide = isWide;
    for (const index of blocks.keys()) renderFigure(index);
    for (const node of readouts) setText(node, payload.readouts[node.dataset.readout ?? ""]);
    for (const [index, fill] of barFills.entries())
      fill.style.width = `${100 * payload.bar_fractions[index]}%`;
    setText(sentence, payload.summary);
  }

  /**
   * Passes the figures to Plotly, which refits the axes and updates its hover and zoom data.
   * It draws one at a time, so that new input waits for at most one figure.
   * @param {() => boolean} isStillIdle
   */
  async function redrawAll(isStillIdle) {
    for (const [index, block] of blocks.entries()) {
      if (!isStillIdle()) return;
      getElement(".graph", block).setAttribute("aria-label", payload.figures[index].description);
      redrawFigure(index);
      await new Promise((resolve) => setTimeout(resolve, REDRAW_INTERVAL_MS));
    }
  }

  /** Takes effect at the next redraw. Plotly keeps a zoom while `uirevision` is unchanged. */
  function resetZoom() {
    zoomRevision += "+";
    lastDrawnFigures = [];
  }

  blocks.forEach(reapplyAfterEachDraw);
  render(initialPayload);
  return { render, redrawAll, resetZoom };
}
