// Plotly does not redraw for the printer, so the page keeps its screen size and is scaled to fit.
import { getElement, hasElement } from "../render/dom.js";
import { registerActions } from "./actions.js";

const PAPER_WIDTH_PX = 960;
const PAPER_HEIGHT_PX = 700;
const TEXT_HEIGHT_PX = 440; // all that is printed above and below the figures

addEventListener("beforeprint", () => {
  if (!hasElement(".lab")) return;
  const page = getElement(".lab");
  const [width, figuresHeight] = [page.offsetWidth, getElement(".figures").offsetHeight];
  if (!figuresHeight) return;
  const zoom = Math.min(PAPER_WIDTH_PX / width, PAPER_HEIGHT_PX / (figuresHeight + TEXT_HEIGHT_PX));
  page.style.setProperty("--printed-width", `${width}px`);
  page.style.setProperty("--printed-height", `${figuresHeight}px`);
  page.style.setProperty("--printed-zoom", String(zoom));
});

registerActions({ printPage: () => print() });
