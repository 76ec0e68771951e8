// The selectors for a file's column roles and reading options.
/** @import { PreviewPayload, Settings } from "../state/payload-types.js" */
import { createElement, getAncestor, getElement, queryAll } from "../render/dom.js";

const NO_COLUMN = "none";

/**
 * @typedef {object} OptionFormState
 * @property {PreviewPayload | null} preview
 * @property {Settings} options
 * @property {boolean} hasFile False for a lab's example.
 * @property {Record<string, string[]>} [roles] The columns in use. Without it, only `options` show.
 * @property {string | null} [sheet]
 */

/** @param {string} name */
const quoteCsvField = (name) => `"${name.replaceAll('"', '""')}"`;
/** @param {string} line */
const parseCsvLine = (line) =>
  [...line.matchAll(/"((?:[^"]|"")*)"|[^,]+/g)].map(
    ([field, quotedField]) => quotedField?.replaceAll('""', '"') ?? field,
  );
/** @param {HTMLElement} control */
export const getOptionName = (control) => control.dataset.option ?? "";
/** @param {string[]} values */
const createOptions = (values) => values.map((value) => new Option(value, value));

/**
 * Reuses the inputs while the columns stay the same, which keeps the keyboard focus.
 * @param {HTMLElement} list
 * @param {string[]} names
 * @param {string[]} selectedNames
 */
function renderCheckboxes(list, names, selectedNames) {
  /** @type {() => HTMLInputElement[]} */
  const getInputs = () => queryAll("input", list);
  if (JSON.stringify(getInputs().map((input) => input.value)) !== JSON.stringify(names)) {
    const labels = names.map((name) =>
      createElement("label", {}, createElement("input", { type: "checkbox", value: name }), name),
    );
    list.replaceChildren(...labels);
  }
  for (const input of getInputs()) input.checked = selectedNames.includes(input.value);
}

/**
 * @param {HTMLElement} control
 * @param {OptionFormState} state
 */
function renderRoleControl(control, { preview, roles, options, hasFile }) {
  const name = getOptionName(control);
  const columnNames = preview?.column_names ?? [];
  const value = options[name] ?? "";
  control.hidden = !columnNames.length || !(hasFile || roles?.[name]);
  const select = control.querySelector("select");
  if (select) {
    const automaticOptions = roles ? [] : [new Option("automatic", "")];
    select.replaceChildren(...automaticOptions, ...createOptions([NO_COLUMN, ...columnNames]));
    select.value = roles ? (roles[name]?.[0] ?? NO_COLUMN) : value;
  } else {
    const selectedNames = roles ? (roles[name] ?? []) : parseCsvLine(value);
    renderCheckboxes(getElement(".checkbox-list", control), columnNames, selectedNames);
  }
}

/**
 * @param {HTMLElement} form
 * @param {OptionFormState} state
 */
export function renderOptionForm(form, state) {
  getElement(".read-options", form).hidden = !state.hasFile;
  for (const control of queryAll("[data-option]", form)) {
    if ("excludes" in control.dataset) {
      renderRoleControl(control, state);
      continue;
    }
    /** @type {HTMLInputElement | HTMLSelectElement} */
    const field = getElement("select, input", control);
    let value = state.options[getOptionName(control)] ?? "";
    if (getOptionName(control) === "sheet") {
      const sheetNames = state.preview?.sheet_names ?? [];
      control.hidden = sheetNames.length < 2;
      field.replaceChildren(...createOptions(sheetNames));
      value = state.sheet ?? value;
    }
    field.value = value;
  }
}

/**
 * The option that a changed field sets, and the roles that it clears because they would conflict.
 * @param {HTMLInputElement} field
 * @param {Settings} options The current ones.
 * @returns {Settings}
 */
export function readOptionChange(field, options) {
  const control = getAncestor(field, "[data-option]");
  const name = getOptionName(control);
  if (field.type === "checkbox") {
    /** @type {HTMLInputElement[]} */
    const checked = queryAll("input:checked", control);
    return { [name]: checked.map((input) => quoteCsvField(input.value)).join(",") || NO_COLUMN };
  }
  const value = field.value.trim();
  const excludedRoles = control.dataset.excludes?.split(" ");
  if (!excludedRoles || !value || value === NO_COLUMN) return { [name]: value };
  const conflictingRoles = queryAll("[data-excludes]", getAncestor(control, ".option-form"))
    .map(getOptionName)
    .filter((role) => excludedRoles.includes(role) || options[role] === value);
  return { ...Object.fromEntries(conflictingRoles.map((role) => [role, ""])), [name]: value };
}
