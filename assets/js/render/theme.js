// Applies the light or dark theme: the system's, unless the user has chosen the other.
import { getPreference, setPreference } from "./preferences.js";

const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");
const getSystemTheme = () => (darkSchemeQuery.matches ? "dark" : "light");

function applyTheme() {
  document.documentElement.dataset.bsTheme = getPreference("theme") || getSystemTheme();
}

export function toggleTheme() {
  const targetTheme = document.documentElement.dataset.bsTheme === "dark" ? "light" : "dark";
  setPreference("theme", targetTheme === getSystemTheme() ? "" : targetTheme);
  applyTheme();
}

darkSchemeQuery.addEventListener("change", applyTheme);
applyTheme();
