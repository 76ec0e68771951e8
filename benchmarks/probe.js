// Records each frame's paint time, and whether the figures or a slider changed in it.
// benchmark_targets.py defines `getRenderedState` before this script.
window.probe = { frames: [], inputTimes: [] };
addEventListener("DOMContentLoaded", () => {
  const marker = document.documentElement.appendChild(document.createElement("div"));
  marker.style = "position: fixed; top: 0; width: 1px; contain: strict";
  const afterPaintChannel = new MessageChannel();
  const unpaintedFrames = [];
  let previousState = null;
  let hasSliderInput = false;
  for (const type of ["keydown", "click"])
    addEventListener(type, (event) => probe.inputTimes.push(event.timeStamp), true);
  addEventListener("input", () => (hasSliderInput = true), true);
  afterPaintChannel.port1.onmessage = () =>
    probe.frames.push({ ...unpaintedFrames.shift(), time: performance.now() });
  // A resize observer runs after all animation callbacks, so it reads the state that is painted.
  new ResizeObserver(() => {
    const state = window.getRenderedState();
    unpaintedFrames.push({ isUpdated: Boolean(state) && state !== previousState, hasSliderInput });
    [previousState, hasSliderInput] = [state, false];
    afterPaintChannel.port2.postMessage(null);
  }).observe(marker);
  const resizeMarker = () => {
    marker.style.width = marker.style.width === "1px" ? "2px" : "1px";
    requestAnimationFrame(resizeMarker);
  };
  resizeMarker();
});
