// Saving, copying and sharing. Python builds the contents, and the browser renders the images.
import { createElement, getAncestor, getElement } from "../render/dom.js";
import { backend, site, viewStore } from "../state/app-state.js";
import { formatQuery } from "../state/view-request.js";
import { registerActions } from "./actions.js";
import { setDashProps } from "./dash-bridge.js";
import { announceText, showNotice } from "./notice.js";
import { handleBuildMismatch } from "./router.js";

const FEEDBACK_DURATION_MS = 1500;
const OBJECT_URL_LIFETIME_MS = 60_000;
const baseUrl = location.origin + site.urlPrefix;

/** The current view, as the Dash callbacks in components/server/callbacks.py take it. */
export function getCallbackRequest() {
  const request = viewStore.getRequest();
  return {
    lab: request.lab,
    query: formatQuery(request),
    dataset_json: request.dataset?.json ?? null,
    base_url: baseUrl,
  };
}

/**
 * @param {string} extension
 * @param {string} figureNumber "0" selects the whole view.
 */
async function createExportFile(extension, figureNumber = "0") {
  const options = { extension, figureNumber, baseUrl };
  const { body } = await backend.fetchExport(viewStore.getRequest(), options);
  if ("build_mismatch" in body) {
    handleBuildMismatch();
    throw new Error("reload the page first.");
  }
  if ("error" in body) throw new Error(body.error);
  const { figure, file_name: fileName, media_type: type } = body;
  if (!figure) return new File([body.text ?? ""], fileName, { type });
  const isPng = extension === "png";
  const image = await Plotly.toImage(figure, {
    format: extension,
    width: figure.layout.width,
    height: figure.layout.height,
    scale: isPng ? body.scale : 1,
    imageDataOnly: true,
  });
  const content = isPng ? Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0)) : image;
  return new File([content], fileName, { type });
}

/**
 * @param {HTMLButtonElement | undefined} button
 * @param {string} successText
 * @param {() => unknown} task
 */
async function runWithFeedback(button, successText, task) {
  button?.classList.add("is-busy");
  try {
    await task();
    announceText(successText);
    button?.classList.add("is-done");
    setTimeout(() => button?.classList.remove("is-done"), FEEDBACK_DURATION_MS);
  } catch (error) {
    showNotice(`That did not work: ${error instanceof Error ? error.message : error}`);
  }
  button?.classList.remove("is-busy");
}

/** @param {File} file */
function downloadFile(file) {
  const href = URL.createObjectURL(file);
  createElement("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}

/** @param {string | undefined} figureNumber */
function writeImageToClipboard(figureNumber) {
  if (!navigator.clipboard?.write)
    throw new Error("browsers copy pictures only on https. Save the PNG instead.");
  const item = new ClipboardItem({ "image/png": createExportFile("png", figureNumber) });
  return navigator.clipboard.write([item]);
}

/**
 * Plain http, by which a class reaches a laptop, has no Clipboard API.
 * @param {HTMLTextAreaElement} textarea
 */
async function writeTextToClipboard(textarea) {
  textarea.select();
  if (navigator.clipboard) await navigator.clipboard.writeText(textarea.value);
  else if (!document.execCommand("copy")) throw new Error("the text is selected; copy it by hand.");
}

registerActions({
  saveExport: (button) =>
    runWithFeedback(button, "Saved", async () =>
      downloadFile(await createExportFile(button?.value ?? "png", button?.dataset.figureNumber)),
    ),
  copyImage: (button) =>
    runWithFeedback(button, "Copied", () => writeImageToClipboard(button?.dataset.figureNumber)),
  copyText: (button) =>
    runWithFeedback(
      button,
      "Copied",
      () =>
        button && writeTextToClipboard(getElement("textarea", getAncestor(button, ".copyable"))),
    ),
  openShareDialog() {
    if (!viewStore.isMounted()) return;
    // The timestamp makes Dash run the callback even if the view has not changed.
    setDashProps("share-request", { data: { ...getCallbackRequest(), timestamp: Date.now() } });
  },
});
