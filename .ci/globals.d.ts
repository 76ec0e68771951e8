// The scripts that the page loads before its modules, as far as the modules use them.
declare const Plotly: {
  react(element: Element, data: object[], layout: object, config: object): Promise<unknown>;
  toImage(figure: object, options: object): Promise<string>;
};
declare const React: {
  createElement(tag: string, attributes: object, children?: unknown): unknown;
  useEffect(effect: () => void, dependencies: unknown[]): void;
};
declare const dash_clientside: { set_props(id: string, props: object): void };
declare const DashRenderer: new () => unknown;
