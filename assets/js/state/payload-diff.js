// Applies the diffs that components/views/payload_diff.py computes.
/** @import { FigureDiff, FigurePayload, PrefetchBatch, ViewPayload } from "./payload-types.js" */

/**
 * An unchanged trace keeps its identity, which lets svg-updater.js skip it.
 * @param {FigurePayload} base
 * @param {FigureDiff} diff
 * @returns {FigurePayload}
 */
function applyFigureDiff(base, { changes, traces }) {
  if (!traces) return { ...base, ...changes };
  const data = base.data.map((trace, index) =>
    traces[index] ? { ...trace, ...traces[index] } : trace,
  );
  return { ...base, ...changes, data };
}

/**
 * @param {PrefetchBatch} batch
 * @returns {ViewPayload[]} The base, then one payload for each diff.
 */
export function applyPayloadDiffs({ base, diffs }) {
  if (!base) return [];
  const payloads = diffs.map(({ changes, figures }) => ({
    ...base,
    ...changes,
    figures: figures.map((diff, index) => applyFigureDiff(base.figures[index], diff)),
  }));
  return [base, ...payloads];
}
