import assert from "node:assert/strict";
import { test } from "node:test";
import { createPayloadCache } from "../../assets/js/state/payload-cache.js";
import { applyPayloadDiffs } from "../../assets/js/state/payload-diff.js";
import {
  BATCH_SIZE,
  MAX_BATCHES_IN_FLIGHT,
  createPrefetcher,
} from "../../assets/js/state/prefetcher.js";
import { applyChanges, getCacheKey } from "../../assets/js/state/view-request.js";

const REQUEST = { lab: "gain", settings: { gain: "0" }, displayOptions: {}, dataset: null };
const VALUES = Array.from({ length: 50 }, (_, index) => String(index));
const flushPromises = () => new Promise(setImmediate);

async function runPrefetch({ cache = createPayloadCache(), isDeclined = false } = {}) {
  const batches = [];
  const backend = {
    async fetchBatch(_, param, values) {
      batches.push(values);
      const [first, ...others] = values.map((value) => ({ settings: { [param]: value } }));
      const diffs = others.map((changes) => ({ changes, figures: [] }));
      const body = isDeclined
        ? { base: null, diffs: [] }
        : { base: { ...first, figures: [] }, diffs };
      return { body, length: 100 * values.length };
    },
  };
  const prefetcher = createPrefetcher({ backend, cache, onBatchLoaded() {} });
  const options = { request: REQUEST, param: "gain", values: VALUES, getThumbIndex: () => 30 };
  prefetcher.prefetchPayloads(options);
  await flushPromises();
  prefetcher.prefetchPayloads(options);
  await flushPromises();
  return { batches, cache };
}

test("every value is fetched once, the nearest to the thumb first", async () => {
  const { batches, cache } = await runPrefetch();
  assert.deepEqual(batches[0].slice(0, 3), ["30", "29", "31"]);
  assert.equal(batches[0].length, BATCH_SIZE);
  assert.deepEqual(batches.flat().toSorted(), VALUES.toSorted());
  const key = getCacheKey(applyChanges(REQUEST, { settings: { gain: "7" } }));
  assert.equal(cache.get(key).settings.gain, "7");
});

test("values that the cache evicts are not fetched again", async () => {
  const { batches } = await runPrefetch({ cache: createPayloadCache(500) });
  assert.equal(batches.flat().length, VALUES.length);
});

test("a declined batch suspends prefetching", async () => {
  const { batches } = await runPrefetch({ isDeclined: true });
  assert.equal(batches.length, MAX_BATCHES_IN_FLIGHT);
});

test("the cache evicts its oldest entries past its bound", () => {
  const cache = createPayloadCache(25);
  for (const key of ["a", "b", "c"]) cache.set(key, key, 10);
  assert.deepEqual(["a", "b", "c"].map(cache.get), [undefined, "b", "c"]);
});

test("two datasets never share a cache key", () => {
  const [first, second] = [{}, {}].map((dataset) => getCacheKey({ ...REQUEST, dataset }));
  assert.equal(new Set([first, second, getCacheKey(REQUEST)]).size, 3);
});

test("a diff replaces changed traces and keeps the identity of the others", () => {
  const base = { figures: [{ title: "old", data: [{ x: [1], name: "a" }, { x: [2] }] }] };
  const diff = {
    changes: {},
    figures: [{ changes: { title: "new" }, traces: [{ x: [5] }, null] }],
  };
  const [figure] = applyPayloadDiffs({ base, diffs: [diff] })[1].figures;
  assert.deepEqual([figure.title, figure.data[0]], ["new", { x: [5], name: "a" }]);
  assert.equal(figure.data[1], base.figures[0].data[1]);
});
