// The request state machine, with a backend whose responses each test resolves by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createPayloadCache } from "../../assets/js/state/payload-cache.js";
import {
  MAX_IN_FLIGHT,
  RELEASE_IDLE_DELAY_MS,
  RETRY_DELAY_MS,
  createViewStore,
} from "../../assets/js/state/view-store.js";

const flushPromises = () => new Promise(setImmediate);
const makePayload = (gain) => ({ figures: [], settings: { gain }, is_pinned: false });

function mountStore(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const calls = [];
  const backend = {
    fetchPayload(request) {
      const { promise, resolve, reject } = Promise.withResolvers();
      const respond = (body = makePayload(request.settings.gain)) => {
        resolve({ body, length: 1 });
        return flushPromises();
      };
      const fail = () => {
        reject(new Error("offline"));
        return flushPromises();
      };
      calls.push({ request, respond, fail });
      return promise;
    },
  };
  const store = createViewStore({ backend, cache: createPayloadCache() });
  const request = {
    lab: "gain",
    settings: { gain: "0" },
    displayOptions: { pin: "" },
    dataset: null,
  };
  store.mount(request, makePayload("0"));
  context.mock.timers.tick(0);
  const events = [];
  for (const name of ["idle", "error", "connection-lost", "build-mismatch"])
    store.addListener(name, (message) => events.push(message || name));
  const setGain = (gain, options) => store.updateRequest({ settings: { gain } }, options);
  const getRenderedGain = () => store.getPayload().settings.gain;
  return { store, calls, events, setGain, getRenderedGain, timers: context.mock.timers };
}

test("a late response does not replace that of a later request", async (context) => {
  const { calls, setGain, getRenderedGain } = mountStore(context);
  setGain("1");
  setGain("2");
  await calls[1].respond();
  await calls[0].respond();
  assert.equal(getRenderedGain(), "2");
});

test("an earlier response is rendered without changing the latest request", async (context) => {
  const { store, calls, setGain, getRenderedGain } = mountStore(context);
  setGain("1");
  setGain("2");
  await calls[0].respond();
  assert.deepEqual([getRenderedGain(), store.getRequest().settings.gain], ["1", "2"]);
  assert.equal(store.isIdle(), false);
});

test("past the in-flight limit, only the latest request is sent next", async (context) => {
  const { calls, setGain } = mountStore(context);
  for (let gain = 1; gain <= 20; gain++) setGain(String(gain));
  assert.equal(calls.length, MAX_IN_FLIGHT);
  await calls[0].respond();
  await calls[1].respond();
  assert.deepEqual(
    calls.slice(MAX_IN_FLIGHT).map((call) => call.request.settings.gain),
    ["20"],
  );
});

test("a cached payload is rendered synchronously, with no request", async (context) => {
  const { calls, setGain, getRenderedGain } = mountStore(context);
  setGain("1");
  await calls[0].respond();
  setGain("0");
  assert.deepEqual([getRenderedGain(), calls.length], ["0", 1]);
});

test("an error rolls the latest request back, and a superseded error is ignored", async (context) => {
  const { store, calls, events, setGain } = mountStore(context);
  setGain("x");
  setGain("y");
  await calls[0].respond({ error: "x is invalid" });
  assert.equal(store.getRequest().settings.gain, "y");
  await calls[1].respond({ error: "y is invalid" });
  assert.deepEqual([store.getRequest().settings.gain, events], ["0", ["y is invalid"]]);
});

test("a failed request is retried after a delay", async (context) => {
  const { calls, events, setGain, getRenderedGain, timers } = mountStore(context);
  setGain("1");
  await calls[0].fail();
  assert.deepEqual([events, calls.length], [["connection-lost"], 1]);
  timers.tick(RETRY_DELAY_MS);
  await calls[1].respond();
  assert.equal(getRenderedGain(), "1");
});

test("idle waits for its delay, and for the end of an interaction", async (context) => {
  const { store, calls, events, setGain, timers } = mountStore(context);
  setGain("1", { idleDelayMs: 450 });
  await calls[0].respond();
  timers.tick(449);
  store.setInteractionActive(true);
  timers.tick(10_000);
  assert.deepEqual(events, []);
  store.setInteractionActive(false);
  timers.tick(RELEASE_IDLE_DELAY_MS);
  assert.deepEqual(events, ["idle"]);
});

test("a response for an unmounted view does not reach the next view", async (context) => {
  const { store, calls, setGain, getRenderedGain } = mountStore(context);
  setGain("1");
  const request = { ...store.getRequest(), lab: "other" };
  store.unmount();
  store.mount(request, makePayload("7"));
  await calls[0].respond();
  assert.equal(getRenderedGain(), "7");
});

test("the request takes the backend's settings, and loses a dropped pin", async (context) => {
  const { store, calls } = mountStore(context);
  store.updateRequest({ settings: { gain: "1,50" }, displayOptions: { pin: "defaults" } });
  await calls[0].respond(makePayload("1.5"));
  const { settings, displayOptions } = store.getRequest();
  assert.deepEqual([settings.gain, displayOptions.pin], ["1.5", ""]);
});

test("a build mismatch is reported and not retried", async (context) => {
  const { calls, events, setGain, timers } = mountStore(context);
  setGain("1");
  await calls[0].respond({ build_mismatch: true });
  timers.tick(10_000);
  assert.deepEqual([events, calls.length], [["build-mismatch"], 1]);
});
