// The request state machine: the latest request, and the payload on screen. It uses no DOM.
// Requests are numbered in sequence, and a response never replaces that of a later request.
/** @import { Backend } from "./backend.js" */
/** @import { PayloadCache } from "./payload-cache.js" */
/** @import { ViewPayload } from "./payload-types.js" */
/** @import { RequestChanges, ViewRequest } from "./view-request.js" */
import { applyChanges, getCacheKey } from "./view-request.js";

export const MAX_IN_FLIGHT = 4; // several keep a drag fluid on a slow connection
export const RETRY_DELAY_MS = 700;
export const RELEASE_IDLE_DELAY_MS = 80;
const INITIAL_PAYLOAD_BYTES = 50_000; // an estimate, since it arrives inside the page's layout

/**
 * - `request`: the latest request has changed.
 * - `payload`: another payload is to be rendered.
 * - `idle`: the payload answers the latest request, and no interaction is active.
 * - `error`: the latest request was invalid and has been rolled back. Has the message.
 * - `connection-lost`, `connection-restored`, `build-mismatch` and `unmount`.
 * @typedef {"request" | "payload" | "idle" | "error" | "connection-lost" | "connection-restored" | "build-mismatch" | "unmount"} EventName
 */

/** @typedef {{ request: ViewRequest, renderedRequest: ViewRequest, payload: ViewPayload }} MountedView */

/** @param {{ backend: Pick<Backend, "fetchPayload">, cache: PayloadCache }} dependencies */
export function createViewStore({ backend, cache }) {
  const events = new EventTarget();
  /** @type {MountedView | null} */
  let view = null;
  let latestSequence = 0;
  let sentSequence = 0;
  let renderedSequence = 0;
  let inFlightCount = 0;
  let isInteractionActive = false;
  let idleDelayMs = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let idleTimer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let retryTimer;

  /** @param {EventName} name */
  const emitEvent = (name, message = "") =>
    events.dispatchEvent(new CustomEvent(name, { detail: message }));
  const isIdle = () => view !== null && renderedSequence === latestSequence && !isInteractionActive;

  function getView() {
    if (!view) throw new Error("no view is mounted");
    return view;
  }

  /**
   * @param {ViewRequest} request
   * @param {ViewPayload} payload Its response.
   */
  function mount(request, payload) {
    view = { request, renderedRequest: request, payload };
    renderedSequence = sentSequence = ++latestSequence;
    idleDelayMs = 0;
    cache.set(getCacheKey(request), payload, INITIAL_PAYLOAD_BYTES);
    emitEvent("request");
    emitEvent("payload");
    scheduleIdleEvent();
  }

  function unmount() {
    view = null;
    isInteractionActive = false;
    renderedSequence = sentSequence = ++latestSequence;
    emitEvent("unmount");
  }

  /**
   * @param {RequestChanges} changes
   * @param {{ idleDelayMs?: number }} [options] How long without a change counts as idle.
   */
  function updateRequest(changes, options = {}) {
    if (!view) return;
    view.request = applyChanges(view.request, changes);
    latestSequence++;
    idleDelayMs = options.idleDelayMs ?? 0;
    clearTimeout(idleTimer);
    emitEvent("request");
    resolvePendingRequest();
  }

  /** Answers the latest request from the cache, or else sends it if a slot is free. */
  function resolvePendingRequest() {
    if (!view || renderedSequence === latestSequence) return;
    const cachedPayload = cache.get(getCacheKey(view.request));
    if (cachedPayload) applyResponse(cachedPayload, latestSequence, view.request);
    else if (sentSequence < latestSequence && inFlightCount < MAX_IN_FLIGHT)
      sendRequest(view.request);
  }

  /** @param {ViewRequest} request */
  async function sendRequest(request) {
    const sequence = (sentSequence = latestSequence);
    inFlightCount++;
    const response = await backend.fetchPayload(request).catch(() => null);
    inFlightCount--;
    if (response) {
      const { body, length } = response;
      emitEvent("connection-restored");
      if ("figures" in body) {
        cache.set(getCacheKey(request), body, length);
        applyResponse(body, sequence, request);
      } else if ("build_mismatch" in body) emitEvent("build-mismatch");
      else if (sequence === latestSequence) rollBackRequest(body.error);
    } else if (sequence === latestSequence) scheduleRetry();
    resolvePendingRequest();
  }

  function scheduleRetry() {
    emitEvent("connection-lost");
    clearTimeout(retryTimer);
    retryTimer = setTimeout(() => {
      sentSequence = 0;
      resolvePendingRequest();
    }, RETRY_DELAY_MS);
  }

  /** @param {string} message */
  function rollBackRequest(message) {
    updateRequest(getView().renderedRequest);
    emitEvent("error", message);
  }

  /**
   * @param {ViewPayload} payload
   * @param {number} sequence
   * @param {ViewRequest} request
   */
  function applyResponse(payload, sequence, request) {
    if (!view || sequence <= renderedSequence) return;
    renderedSequence = sequence;
    view.payload = payload;
    // The backend normalises the settings, and drops a pin of another dataset.
    const pin = payload.is_pinned ? request.displayOptions.pin : "";
    const displayOptions = { ...request.displayOptions, pin };
    view.renderedRequest = { ...request, settings: payload.settings, displayOptions };
    if (sequence === latestSequence) view.request = view.renderedRequest;
    emitEvent("payload");
    scheduleIdleEvent();
  }

  function scheduleIdleEvent() {
    clearTimeout(idleTimer);
    if (isIdle()) idleTimer = setTimeout(() => isIdle() && emitEvent("idle"), idleDelayMs);
  }

  /**
   * While a drag or an animation is active, the view is not idle, so Plotly does not redraw.
   * @param {boolean} isActive
   */
  function setInteractionActive(isActive) {
    if (isInteractionActive === isActive) return;
    isInteractionActive = isActive;
    idleDelayMs = RELEASE_IDLE_DELAY_MS;
    scheduleIdleEvent();
  }

  /**
   * @param {EventName} name
   * @param {(message: string) => void} listener
   */
  function addListener(name, listener) {
    events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  return {
    mount,
    unmount,
    updateRequest,
    resolvePendingRequest,
    setInteractionActive,
    addListener,
    isIdle,
    isMounted: () => view !== null,
    getRequest: () => getView().request,
    getRenderedRequest: () => getView().renderedRequest,
    getPayload: () => getView().payload,
  };
}
