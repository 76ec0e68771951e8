// The user's preferences. A page embedded in another site may be denied storage.

const KEY_PREFIX = "bias-variance ";
/** @type {Map<string, string>} */
const unsavedPreferences = new Map();

export const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} name */
export function getPreference(name) {
  try {
    return unsavedPreferences.get(name) ?? localStorage.getItem(KEY_PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function setPreference(name, value) {
  try {
    localStorage.setItem(KEY_PREFIX + name, value);
  } catch {
    unsavedPreferences.set(name, value);
  }
}
