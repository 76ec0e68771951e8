// The page's interface to components/service, and its implementation over HTTP.
/** @import { ViewRequest } from "./view-request.js" */
/** @import * as Payload from "./payload-types.js" */
import { formatQuery } from "./view-request.js";

/**
 * @template T
 * @typedef {object} BackendResponse
 * @property {T | Payload.ErrorResponse | Payload.BuildMismatchResponse} body
 * @property {number} length The length of its JSON text.
 */

/**
 * @typedef {object} Upload
 * @property {string} lab
 * @property {string} query
 * @property {File} file
 * @property {AbortSignal} signal
 * @property {(fraction: number) => void} onProgress
 */

/**
 * Each method rejects if the backend cannot be reached.
 * @typedef {object} Backend
 * @property {(request: ViewRequest) => Promise<BackendResponse<Payload.ViewPayload>>} fetchPayload
 * @property {(request: ViewRequest, param: string, values: string[]) => Promise<BackendResponse<Payload.PrefetchBatch>>} fetchBatch
 * @property {(request: ViewRequest, options: ExportOptions) => Promise<BackendResponse<Payload.ExportResponse>>} fetchExport
 * @property {(upload: Upload) => Promise<BackendResponse<Payload.UploadResponse>["body"]>} uploadFile
 * @property {() => Promise<boolean>} isReachable
 */

/** @typedef {{ extension: string, figureNumber: string, baseUrl: string }} ExportOptions */

const SCENE_TIMEOUT_MS = 15_000;
const DEFAULT_TIMEOUT_MS = 60_000;

/**
 * @param {{ urlPrefix: string, buildHash: string }} site
 * @returns {Backend}
 */
export function createHttpBackend({ urlPrefix, buildHash }) {
  const apiUrl = `${urlPrefix}_api/${buildHash}/`;

  /**
   * A user's dataset goes by POST, so that no cache stores its response.
   * @param {string} path
   * @param {string | undefined} body
   * @param {{ timeoutMs?: number, priority?: RequestPriority }} [options]
   * @returns {Promise<BackendResponse<any>>}
   */
  async function fetchJson(path, body, { timeoutMs = DEFAULT_TIMEOUT_MS, priority } = {}) {
    const method = body ? "POST" : "GET";
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(apiUrl + path, { method, body, priority, signal });
    if (response.status >= 500) throw new Error(`status ${response.status}`);
    if (!response.ok) {
      const error = `The server refused the request (status ${response.status}).`;
      return { body: { error }, length: 0 };
    }
    const text = await response.text();
    return { body: JSON.parse(text), length: text.length };
  }

  return {
    fetchPayload(request) {
      const path = `scene/${request.lab}?${formatQuery(request)}`;
      return fetchJson(path, request.dataset?.json, { timeoutMs: SCENE_TIMEOUT_MS });
    },

    fetchBatch(request, param, values) {
      const query = formatQuery(request, { _param: param, _values: values.join("|") });
      return fetchJson(`prefetch/${request.lab}?${query}`, request.dataset?.json, {
        priority: "low",
      });
    },

    fetchExport(request, { extension, figureNumber, baseUrl }) {
      const query = formatQuery(request, { _figure: figureNumber, _base_url: baseUrl });
      return fetchJson(`export/${request.lab}.${extension}?${query}`, request.dataset?.exportJson);
    },

    uploadFile({ lab, query, file, signal, onProgress }) {
      return new Promise((resolve, reject) => {
        const xhr = new XMLHttpRequest(); // fetch cannot report an upload's progress
        xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
        xhr.onload = () =>
          resolve(xhr.response ?? { error: `the server answered with status ${xhr.status}.` });
        xhr.onerror = xhr.onabort = () => reject(new Error("the upload did not complete"));
        signal.addEventListener("abort", () => xhr.abort());
        xhr.responseType = "json";
        xhr.open("POST", `${apiUrl}upload/${lab}`);
        xhr.send(new Blob([JSON.stringify({ name: file.name, query }), "\n", file]));
      });
    },

    isReachable: () =>
      fetch(`${urlPrefix}health`).then(
        (response) => response.ok,
        () => false,
      ),
  };
}
