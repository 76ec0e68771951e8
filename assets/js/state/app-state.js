// The page's one backend, view store and prefetcher.
import { createHttpBackend } from "./backend.js";
import { createPayloadCache } from "./payload-cache.js";
import { createPrefetcher } from "./prefetcher.js";
import { createViewStore } from "./view-store.js";

const { urlPrefix = "/", buildHash = "", maxFileBytes } = document.documentElement.dataset;
const cache = createPayloadCache();

export const site = { urlPrefix, buildHash, maxFileBytes: Number(maxFileBytes) };
export const backend = createHttpBackend(site);
export const viewStore = createViewStore({ backend, cache });
export const prefetcher = createPrefetcher({
  backend,
  cache,
  onBatchLoaded: viewStore.resolvePendingRequest,
});

viewStore.addListener("unmount", prefetcher.cancelPrefetch);
