// Typed DOM queries, and small updates that avoid needless layout.

/**
 * The first match, which must exist.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function getElement(selector, root = document) {
  const element = root.querySelector(selector);
  if (!element) throw new Error(`no element matches ${selector}`);
  return /** @type {T} */ (element);
}

/**
 * The nearest matching ancestor, which must exist.
 * @param {Element} element
 * @param {string} selector
 */
export function getAncestor(element, selector) {
  const ancestor = element.closest(selector);
  if (!(ancestor instanceof HTMLElement)) throw new Error(`no ancestor matches ${selector}`);
  return ancestor;
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T[]}
 */
export function queryAll(selector, root = document) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)]);
}

/** @param {string} selector */
export const hasElement = (selector) => document.querySelector(selector) !== null;

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children Strings become text, never markup.
 * @returns {HTMLElementTagNameMap[K]}
 */
export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
