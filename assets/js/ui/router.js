// Navigation between labs, and the URL in the address bar.
/** @import { InitialState } from "../state/payload-types.js" */
import { getAncestor, queryAll } from "../render/dom.js";
import { backend, site, viewStore } from "../state/app-state.js";
import { formatQuery } from "../state/view-request.js";
import { RETRY_DELAY_MS } from "../state/view-store.js";
import { setDashProps } from "./dash-bridge.js";
import { CONNECTION_LOST_MESSAGE, showNotice } from "./notice.js";

const URL_DEBOUNCE_MS = 200;
const NAVIGATION_TIMEOUT_MS = 1500;
const ACTIVE_LINK_MARGIN_PX = 60;

let latestNavigationId = 0;
let completedNavigationId = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let urlTimer;

/** The input of the Dash callback that builds a page. Each call starts a new navigation. */
export function getLocation() {
  const lab = location.pathname.slice(site.urlPrefix.length).replace(/\/$/, "");
  return { lab, query: location.search, navigation_id: ++latestNavigationId };
}

/**
 * @param {InitialState} state
 * @returns {boolean} Whether to mount it. False for a stale or repeated response.
 */
export function completeNavigation(state) {
  if (state.navigation_id !== latestNavigationId || completedNavigationId === latestNavigationId)
    return false;
  if (state.build_hash !== site.buildHash) {
    location.reload();
    return false;
  }
  completedNavigationId = latestNavigationId;
  document.title = state.lab === "home" ? "bias-variance" : `${state.title} · bias-variance`;
  /** @type {HTMLAnchorElement[]} */
  const links = queryAll(".navbar-main nav a");
  for (const link of links) {
    link.ariaCurrent = link.pathname === site.urlPrefix + state.lab ? "page" : null;
    const nav = getAncestor(link, "nav");
    if (link.ariaCurrent) nav.scrollLeft = link.offsetLeft - nav.offsetLeft - ACTIVE_LINK_MARGIN_PX;
  }
  return true;
}

export function updateUrl() {
  clearTimeout(urlTimer);
  if (!viewStore.isMounted()) return;
  const { link } = viewStore.getPayload();
  history.replaceState(null, "", site.urlPrefix + link.replace(/^home(?=\?|$)/, ""));
}

/** Reloads the page for a newer server, unless that would discard the user's data. */
export function handleBuildMismatch() {
  const request = viewStore.isMounted() ? viewStore.getRequest() : null;
  if (request?.dataset)
    showNotice("The server has been updated. Reload the page, then load your data again.");
  else location.replace(`${location.pathname}?${request ? formatQuery(request) : ""}`);
}

function openCurrentLocation() {
  setDashProps("location", { data: getLocation() });
  setTimeout(retryNavigation, NAVIGATION_TIMEOUT_MS, latestNavigationId, false);
}

/**
 * Dash does not retry a failed callback, so this repeats it once the server is reachable again.
 * @param {number} navigationId
 * @param {boolean} wasUnreachable
 */
async function retryNavigation(navigationId, wasUnreachable) {
  if (navigationId !== latestNavigationId || completedNavigationId === navigationId) return;
  const isReachable = await backend.isReachable();
  if (isReachable && wasUnreachable) return openCurrentLocation();
  if (!isReachable) showNotice(CONNECTION_LOST_MESSAGE);
  setTimeout(retryNavigation, RETRY_DELAY_MS, navigationId, !isReachable);
}

viewStore.addListener("payload", () => {
  clearTimeout(urlTimer);
  urlTimer = setTimeout(updateUrl, URL_DEBOUNCE_MS);
});
viewStore.addListener("idle", updateUrl);
viewStore.addListener("build-mismatch", handleBuildMismatch);

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[data-route]") : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey)
    return;
  event.preventDefault();
  updateUrl();
  viewStore.unmount();
  history.pushState(null, "", link.href);
  scrollTo(0, 0);
  openCurrentLocation();
});

// The URL is already the other page's, so it is not updated.
addEventListener("popstate", () => {
  viewStore.unmount();
  openCurrentLocation();
});
