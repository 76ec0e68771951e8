// The only module that uses Dash's and React's globals.
// It has the React halves of the components in components/page/custom_components.py.
/** @import { InitialState } from "../state/payload-types.js" */
import { getElement } from "../render/dom.js";

const NAMESPACE = "biasVariance";

/**
 * @param {string} componentId
 * @param {Record<string, unknown>} props
 */
export function setDashProps(componentId, props) {
  dash_clientside.set_props(componentId, props);
}

/** @param {{ getLocation: () => object, mountPage: (state: InitialState) => void }} callbacks */
export function startDash({ getLocation, mountPage }) {
  /** @param {{ tag: string, attributes: object, children: unknown }} props */
  const UncontrolledElement = ({ tag, attributes, children }) =>
    React.createElement(tag, attributes, children ?? undefined);

  /** @param {{ stateJson: string }} props */
  function PageInitialiser({ stateJson }) {
    React.useEffect(() => mountPage(JSON.parse(stateJson)), [stateJson]);
    return null;
  }

  const globals = /** @type {Record<string, any>} */ (window);
  globals[NAMESPACE] = { UncontrolledElement, PageInitialiser };
  globals.dash_clientside = { ...globals.dash_clientside, [NAMESPACE]: { getLocation } };
  // dcc.Graph awaits this value. If Plotly is still loading, it would otherwise fetch it again.
  globals.Plotly ??= new Promise((resolve) => (getElement("#plotly").onload = resolve));
  new DashRenderer();
}
