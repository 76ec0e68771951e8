// Payloads by request, bounded by the total length of their JSON. The oldest is evicted first.
/** @import { ViewPayload } from "./payload-types.js" */

const DEFAULT_MAX_BYTES = 40e6;

/** @typedef {ReturnType<typeof createPayloadCache>} PayloadCache */

export function createPayloadCache(maxBytes = DEFAULT_MAX_BYTES) {
  /** @type {Map<string, { payload: ViewPayload, bytes: number }>} */
  const entries = new Map();
  let totalBytes = 0;

  return {
    /** @param {string} key */
    get: (key) => entries.get(key)?.payload,

    /**
     * @param {string} key
     * @param {ViewPayload} payload
     * @param {number} bytes
     */
    set(key, payload, bytes) {
      totalBytes += bytes - (entries.get(key)?.bytes ?? 0);
      entries.set(key, { payload, bytes });
      for (const [oldestKey, entry] of entries) {
        if (totalBytes <= maxBytes) break;
        entries.delete(oldestKey);
        totalBytes -= entry.bytes;
      }
    },
  };
}
