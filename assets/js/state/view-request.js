// What the page asks the backend for.
/** @import { Settings } from "./payload-types.js" */

/**
 * @typedef {object} UserDataset
 * @property {string} json The body of each request for this dataset.
 * @property {string} exportJson The body of an export request.
 * @property {import("./payload-types.js").InterpretationPayload} interpretation
 * @property {File} file
 * @property {Settings} options How the file was read.
 */

/**
 * @typedef {object} ViewRequest
 * @property {string} lab
 * @property {Settings} settings
 * @property {Settings} displayOptions `step`, `ask`, `pin`, `focus`, `embed` and `projector`.
 * @property {UserDataset | null} dataset
 */

/** @typedef {Partial<Omit<ViewRequest, "lab">>} RequestChanges */

/** @type {WeakMap<UserDataset, number>} */
const datasetIds = new WeakMap();
let datasetCount = 0;

/**
 * @param {ViewRequest} request
 * @param {RequestChanges} changes Its `settings` and `displayOptions` are merged, not replaced.
 * @returns {ViewRequest}
 */
export function applyChanges(request, changes) {
  return {
    ...request,
    ...changes,
    settings: { ...request.settings, ...changes.settings },
    displayOptions: { ...request.displayOptions, ...changes.displayOptions },
  };
}

/**
 * @param {ViewRequest} request
 * @param {Settings} [routeParams]
 */
export function formatQuery({ settings, displayOptions }, routeParams = {}) {
  return new URLSearchParams({ ...settings, ...displayOptions, ...routeParams }).toString();
}

/** @param {ViewRequest} request */
export function getCacheKey(request) {
  const { lab, dataset } = request;
  if (dataset && !datasetIds.has(dataset)) datasetIds.set(dataset, ++datasetCount);
  return `${lab}?${formatQuery(request)}#${dataset ? datasetIds.get(dataset) : ""}`;
}
