// Renders a file's interpretation, and questions about a file. It holds no state.
/** @import * as Payload from "../state/payload-types.js" */
import { createElement, getAncestor, getElement } from "../render/dom.js";
import { renderOptionForm } from "./option-form.js";

/** @param {Payload.AnswerPayload} answer */
function createAnswerButton({ label, settings }) {
  const button = createElement("button", { type: "button", className: "chip" }, label);
  Object.assign(button.dataset, { action: "answerQuestion", settings: JSON.stringify(settings) });
  return button;
}

/** @param {...(Node | string)} children */
const createListItem = (...children) => createElement("li", {}, ...children);

/**
 * @param {"th" | "td"} tag
 * @param {string[]} cells
 */
const createTableRow = (tag, cells) =>
  createElement("tr", {}, ...cells.map((cell) => createElement(tag, {}, cell)));

/**
 * @param {HTMLElement} table
 * @param {Payload.PreviewPayload | null} preview
 * @param {Record<string, string[]>} [roles] If given, they are shown under the header.
 */
function renderPreview(table, preview, roles) {
  const names = preview?.column_names ?? [];
  const rows = [...(preview?.rows ?? [])];
  if (roles) {
    /** @param {string} name */
    const findRole = (name) => Object.keys(roles).find((role) => roles[role].includes(name));
    rows.unshift(names.map((name) => findRole(name) ?? "unused"));
  }
  getAncestor(table, ".scroll-container").hidden = !preview;
  table.replaceChildren(
    createElement("thead", {}, createTableRow("th", names)),
    createElement("tbody", {}, ...rows.map((cells) => createTableRow("td", cells))),
  );
}

/**
 * @param {Payload.InterpretationPayload} interpretation
 * @param {{ options: Payload.Settings, hasFile: boolean }} source
 */
export function renderInterpretation(interpretation, { options, hasFile }) {
  const panel = getElement(".interpretation");
  const { source, roles, unused, notes, preview, sheet } = interpretation;
  const roleItems = Object.entries(roles).map(([role, names]) =>
    createListItem(createElement("span", {}, `${role}: `), names.join(", ")),
  );
  const noteItems = notes.map(({ message, answers }) =>
    createListItem(message, ...answers.map(createAnswerButton)),
  );
  panel.hidden = !hasFile;
  getElement(".source", panel).textContent = `${source}.`;
  getElement(".status", panel).textContent = `${interpretation.row_counts}.`;
  getElement(".roles", panel).replaceChildren(...roleItems);
  getElement(".model", panel).textContent = interpretation.model;
  getElement(".unused", panel).replaceChildren(...unused.map((text) => createListItem(text)));
  getElement(".notes", panel).replaceChildren(...noteItems);
  getElement("[data-action=clearDataset]").hidden = !hasFile;
  getElement(".example-source").textContent = hasFile ? "" : `${source}.`;
  renderOptionForm(getElement(".data .option-form"), { preview, roles, sheet, options, hasFile });
  renderPreview(getElement("#preview"), preview, roles);
}

/**
 * @param {Payload.QuestionPayload} question
 * @param {{ file: File, options: Payload.Settings, preview: Payload.PreviewPayload | null }} source
 */
export function showQuestion({ message, answers }, { file, options, preview }) {
  const panel = getElement(".question");
  panel.hidden = false;
  getElement(".file-name", panel).textContent = `${file.name}:`;
  getElement(".message", panel).textContent = message;
  getElement(".choices", panel).replaceChildren(...answers.map(createAnswerButton));
  if (!answers.length && preview) getElement("details", panel).setAttribute("open", "");
  renderPreview(getElement("table", panel), preview);
  renderOptionForm(getElement(".option-form", panel), { preview, options, hasFile: true });
  if (!panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

export function hideQuestion() {
  const panel = getElement(".question");
  const hadFocus = panel.contains(document.activeElement);
  panel.hidden = true;
  if (hadFocus) getElement("[data-action=goToNextStep]").focus();
}
