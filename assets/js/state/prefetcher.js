// Fills the cache with the payloads along one slider, nearest to its thumb first.
/** @import { Backend } from "./backend.js" */
/** @import { PayloadCache } from "./payload-cache.js" */
/** @import { ViewRequest } from "./view-request.js" */
import { applyPayloadDiffs } from "./payload-diff.js";
import { applyChanges, getCacheKey } from "./view-request.js";

export const BATCH_SIZE = 12;
export const MAX_BATCHES_IN_FLIGHT = 2;
export const PREFETCH_BACKOFF_MS = 1000;

/** @typedef {{ value: string, index: number, key: string, wasFetched: boolean }} Target */

/**
 * @typedef {object} PrefetchOptions
 * @property {ViewRequest} request
 * @property {string} param
 * @property {string[]} values The parameter's text at each of the slider's positions.
 * @property {() => number} getThumbIndex
 */

/** @typedef {PrefetchOptions & { id: string, targets: Target[] }} Plan */

/** @param {{ backend: Backend, cache: PayloadCache, onBatchLoaded: () => void }} dependencies */
export function createPrefetcher({ backend, cache, onBatchLoaded }) {
  /** @type {Set<string>} */
  const pendingKeys = new Set();
  /** @type {Plan | null} */
  let activePlan = null;
  let inFlightCount = 0;
  let backoffDeadline = 0;

  /** @param {PrefetchOptions} options */
  function prefetchPayloads(options) {
    const { request, param, values } = options;
    /** @param {string} value */
    const getKeyAt = (value) =>
      getCacheKey(applyChanges(request, { settings: { [param]: value } }));
    const id = getKeyAt(values.join("|"));
    if (activePlan?.id !== id) {
      const targets = values.map((value, index) => ({
        value,
        index,
        key: getKeyAt(value),
        wasFetched: false,
      }));
      activePlan = { ...options, id, targets };
    }
    startBatches();
  }

  function startBatches() {
    while (
      activePlan &&
      inFlightCount < MAX_BATCHES_IN_FLIGHT &&
      performance.now() >= backoffDeadline
    ) {
      const thumbIndex = activePlan.getThumbIndex();
      const missingTargets = activePlan.targets
        .filter(({ key, wasFetched }) => !wasFetched && !cache.get(key) && !pendingKeys.has(key))
        .sort((a, b) => Math.abs(a.index - thumbIndex) - Math.abs(b.index - thumbIndex));
      if (!missingTargets.length) return;
      fetchBatch(activePlan, missingTargets.slice(0, BATCH_SIZE));
    }
  }

  /**
   * @param {Plan} plan
   * @param {Target[]} targets
   */
  async function fetchBatch({ request, param }, targets) {
    inFlightCount++;
    for (const { key } of targets) pendingKeys.add(key);
    const values = targets.map(({ value }) => value);
    const response = await backend.fetchBatch(request, param, values).catch(() => null);
    const payloads = response && "base" in response.body ? applyPayloadDiffs(response.body) : [];
    payloads.forEach((payload, index) => {
      // Marked even if it is evicted later, or a batch larger than the cache would never finish.
      targets[index].wasFetched = true;
      cache.set(targets[index].key, payload, (response?.length ?? 0) / payloads.length);
    });
    for (const { key } of targets) pendingKeys.delete(key);
    inFlightCount--;
    // After a declined or failed batch, single requests serve the slider until the backoff ends.
    if (payloads.length) onBatchLoaded();
    else backoffDeadline = performance.now() + PREFETCH_BACKOFF_MS;
    startBatches();
  }

  function cancelPrefetch() {
    activePlan = null;
  }

  return { prefetchPayloads, cancelPrefetch };
}
