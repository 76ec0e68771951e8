// The user's table. The file stays in this page; the backend reduces it and keeps nothing.
// A dataset changes only when the backend has accepted a file with its options. Until then the
// attempt is pending, and the results and their selectors still show the loaded dataset.
/** @import * as Payload from "../state/payload-types.js" */
/** @import { UserDataset } from "../state/view-request.js" */
import { getElement, hasElement, queryAll } from "../render/dom.js";
import { backend, site, viewStore } from "../state/app-state.js";
import { addDelegatedListener, registerActions } from "./actions.js";
import { setDashProps } from "./dash-bridge.js";
import { hideQuestion, renderInterpretation, showQuestion } from "./data-view.js";
import { getCallbackRequest } from "./exports.js";
import { showNotice } from "./notice.js";
import { getOptionName, readOptionChange } from "./option-form.js";
import { handleBuildMismatch } from "./router.js";

/**
 * @typedef {object} Attempt
 * @property {File} file
 * @property {Payload.Settings} options How to read the file.
 * @property {Payload.Settings} settings What to change in the view if the file is accepted.
 */

/** @type {Map<string, UserDataset>} */
const datasetsByLab = new Map();
/** @type {Payload.Settings} */
let defaultSettings = {};
/** @type {(Attempt & Payload.UploadResponse) | null} */
let pendingAttempt = null;
/** @type {{ attempt: Attempt, controller: AbortController } | null} */
let activeUpload = null;
/** @type {UserDataset | string | null} */
let renderedKey = null;

const hasDataPanel = () => hasElement(".data");
const getOptionNames = () => queryAll(".data [data-option]").map(getOptionName);

/** @param {string} lab */
export const getLoadedDataset = (lab) => datasetsByLab.get(lab) ?? null;

/** @param {Payload.InitialState} state */
export function mountDataPanel(state) {
  defaultSettings = state.steps[0].settings;
  pendingAttempt = renderedKey = null;
}

/** A value fitted to one table does not apply to the next, nor does a guided step's setting. */
function getSettingsForNewData() {
  if (viewStore.getRequest().displayOptions.step) return defaultSettings;
  const names = [...Object.keys(viewStore.getPayload().fitted), ...getOptionNames()];
  return Object.fromEntries(names.map((name) => [name, ""]));
}

/** @param {File} file */
async function loadFile(file) {
  if (file.size > site.maxFileBytes)
    return showNotice(`${file.name} is larger than the limit of ${site.maxFileBytes >> 20} MB.`);
  // A copy, because the browser refuses to read a file again once it has changed on disk.
  const content = await file.arrayBuffer().catch(() => null);
  if (!content) return showNotice(`${file.name} could not be read.`);
  if (!viewStore.isMounted() || !hasDataPanel()) return;
  const settings = getSettingsForNewData();
  uploadAttempt({ file: new File([content], file.name), options: {}, settings });
}

function endUpload() {
  activeUpload?.controller.abort();
  activeUpload = null;
  document.querySelector(".data progress")?.setAttribute("hidden", "");
}

/** @param {Attempt} attempt */
async function uploadAttempt(attempt) {
  endUpload();
  const controller = new AbortController();
  activeUpload = { attempt, controller };
  /** @type {HTMLProgressElement} */
  const progress = getElement(".data progress");
  Object.assign(progress, { hidden: false, value: 0 });
  const { lab, settings } = viewStore.getRequest();
  const response = await backend
    .uploadFile({
      lab,
      query: new URLSearchParams({
        ...settings,
        ...attempt.settings,
        ...attempt.options,
      }).toString(),
      file: attempt.file,
      signal: controller.signal,
      onProgress(fraction) {
        if (fraction < 1) progress.value = fraction;
        else progress.removeAttribute("value"); // indeterminate while the backend reads the file
      },
    })
    .catch(() => ({ error: "it could not be sent. Check the connection." }));
  if (controller.signal.aborted) return;
  endUpload();
  if ("build_mismatch" in response) handleBuildMismatch();
  else if ("error" in response) {
    const question = { message: response.error, answers: [{ label: "Try again", settings: {} }] };
    const preview = pendingAttempt?.file === attempt.file ? pendingAttempt.preview : null;
    setPendingAttempt({ ...attempt, question, preview, dataset: null });
  } else if (response.dataset && !response.question) applyDataset(response.dataset, attempt);
  else setPendingAttempt({ ...attempt, ...response });
}

/** @param {typeof pendingAttempt} attempt */
function setPendingAttempt(attempt) {
  pendingAttempt = attempt;
  if (attempt?.question) showQuestion(attempt.question, attempt);
  else hideQuestion();
  renderedKey = null; // a selector that the user has just changed returns to the loaded dataset
  renderDataset();
}

/**
 * @param {Payload.LoadedDataset} loadedDataset
 * @param {Attempt} attempt
 */
function applyDataset(
  { json, export_json: exportJson, interpretation },
  { file, options, settings },
) {
  const dataset = { json, exportJson: exportJson ?? json, interpretation, file, options };
  datasetsByLab.set(viewStore.getRequest().lab, dataset);
  pendingAttempt = null;
  hideQuestion();
  viewStore.updateRequest({ dataset, settings, displayOptions: { step: "", ask: "", pin: "" } });
}

/** Renders from the request that the figures show, so that the selectors agree with them. */
function renderDataset() {
  const { dataset } = viewStore.getRenderedRequest();
  const payload = viewStore.getPayload();
  const interpretation = dataset?.interpretation ?? payload.interpretation;
  if (!interpretation) return;
  const key = dataset ?? JSON.stringify(interpretation);
  if (key === renderedKey) return;
  renderedKey = key;
  const options = dataset?.options ?? payload.settings;
  renderInterpretation(interpretation, { options, hasFile: dataset !== null });
}

/**
 * The attempt that a change made in `element` builds on, or null for the lab's example.
 * @param {Element} element
 * @returns {Attempt | null}
 */
function getBaseAttempt(element) {
  const source = element.closest(".question") ? pendingAttempt : viewStore.getRequest().dataset;
  if (!source) return null;
  // Of two quick changes, the second must not undo the first.
  if (activeUpload?.attempt.file === source.file) return activeUpload.attempt;
  const { file, options } = source;
  return { file, options, settings: "settings" in source ? source.settings : {} };
}

/**
 * @param {Attempt} base
 * @param {Payload.Settings} changes
 * @returns {Attempt}
 */
function updateAttempt(base, changes) {
  const optionNames = getOptionNames();
  const { options = [], settings = [] } = Object.groupBy(Object.entries(changes), ([name]) =>
    optionNames.includes(name) ? "options" : "settings",
  );
  // Row numbers and column names belong to one sheet.
  const baseOptions = "sheet" in changes ? {} : base.options;
  return {
    file: base.file,
    options: { ...baseOptions, ...Object.fromEntries(options) },
    settings: { ...base.settings, ...Object.fromEntries(settings) },
  };
}

/** @param {HTMLInputElement} field */
function changeOption(field) {
  const base = getBaseAttempt(field);
  const changes = readOptionChange(field, base?.options ?? viewStore.getRequest().settings);
  if (base) return void uploadAttempt(updateAttempt(base, changes));
  renderedKey = null;
  viewStore.updateRequest({ settings: changes });
}

function cancelQuestion() {
  endUpload();
  setPendingAttempt(null);
}

registerActions({
  cancelQuestion,
  answerQuestion(button) {
    const base = button && getBaseAttempt(button);
    if (!base) return;
    const changes = JSON.parse(button.dataset.settings ?? "{}");
    // The first answer to a confirmation accepts the dataset that came with it.
    if (pendingAttempt?.dataset && button.matches(".choices > :first-child")) {
      endUpload();
      applyDataset(pendingAttempt.dataset, updateAttempt(pendingAttempt, changes));
    } else uploadAttempt(updateAttempt(base, changes));
  },
  clearDataset() {
    cancelQuestion();
    datasetsByLab.delete(viewStore.getRequest().lab);
    const settings = getSettingsForNewData();
    viewStore.updateRequest({ dataset: null, settings, displayOptions: { pin: "" } });
  },
});

addDelegatedListener("change", "[data-option] *", changeOption);
addDelegatedListener("change", "#file", async (input) => {
  if (input.files?.[0]) await loadFile(input.files[0]);
  input.value = ""; // or choosing the same file again would fire no event
});
addDelegatedListener("paste", "*", (target, event) => {
  if (!hasDataPanel() || target.matches("input[type=text]")) return;
  event.preventDefault();
  const text = event.clipboardData?.getData("text/plain");
  const file = text ? new File([text], "Pasted cells") : event.clipboardData?.files[0];
  if (file) loadFile(file);
});
addDelegatedListener("change", ".drop-zone textarea", (textarea) => {
  if (textarea.value.trim()) loadFile(new File([textarea.value], "Typed cells"));
});
addDelegatedListener("dragover", "*", (_, event) => {
  if (hasDataPanel()) event.preventDefault();
});
addDelegatedListener("drop", "*", (_, event) => {
  const file = event.dataTransfer?.files[0];
  if (!file || !hasDataPanel()) return;
  event.preventDefault();
  loadFile(file);
});

viewStore.addListener("payload", renderDataset);
viewStore.addListener("unmount", endUpload);
viewStore.addListener("idle", () => {
  if (hasDataPanel()) setDashProps("results-request", { data: getCallbackRequest() });
});
