// The guided tour. Step 0 is the lab's introduction, with its default settings.
/** @import { InitialState, StepPayload } from "../state/payload-types.js" */
import { createElement, getElement, hasElement } from "../render/dom.js";
import { viewStore } from "../state/app-state.js";
import { registerActions } from "./actions.js";
import { getLoadedDataset } from "./data.js";
import { showNotice } from "./notice.js";
import { stopAnimation } from "./play.js";
import { resetZoom } from "./scene.js";

/** @type {StepPayload[]} */
let steps = [];
let renderedKey = "";
/** @type {number | null} */
let selectedAnswerIndex = null;

const isAsking = () => Boolean(viewStore.getRequest().displayOptions.ask);
const getStepIndex = () =>
  steps.findIndex((step) => step.name === viewStore.getRequest().displayOptions.step);

/** @param {InitialState} state */
export function mountSteps(state) {
  steps = state.steps;
  renderedKey = "";
}

/**
 * @param {number} index
 * @param {{ showsQuestion?: boolean }} [options]
 */
function goToStep(index, { showsQuestion = false } = {}) {
  const step = steps[index];
  if (!step || !hasElement(".lesson")) return;
  stopAnimation();
  resetZoom();
  const { lab, dataset: previousDataset } = viewStore.getRequest();
  const questionSettings = showsQuestion ? step.question_settings : null;
  const ask = questionSettings ? "1" : "";
  viewStore.updateRequest({
    settings: questionSettings ?? step.settings,
    displayOptions: { step: step.name, ask, pin: "", focus: String(step.focus) },
    // A step describes the lab's example, and not the user's data.
    dataset: index === 0 ? getLoadedDataset(lab) : null,
  });
  if (index > 0 && previousDataset)
    showNotice("The tour uses the example. Reset brings your data back.");
}

/** @param {StepPayload} step */
function formatTitle(step) {
  if (isAsking()) return "Predict";
  if (selectedAnswerIndex === null) return step.title;
  return `${selectedAnswerIndex === step.correct_answer_index ? "Right." : "Not quite."} ${step.title}`;
}

/** @param {number} index */
function getNextLabel(index) {
  if (index === 0) return "Guided tour →";
  if (isAsking()) return "Show me";
  return index < steps.length - 1 ? "Next →" : "Finish";
}

/**
 * @param {string} text
 * @param {number} index
 */
function createAnswerButton(text, index) {
  const button = createElement("button", { value: String(index), className: "chip" }, text);
  button.dataset.action = "answerPrediction";
  return button;
}

function renderStep() {
  const index = getStepIndex();
  const key = `${index} ${isAsking()}`;
  if (key === renderedKey || !hasElement(".lesson")) return;
  renderedKey = key;
  const step = steps[index];
  const [title, text, equation, answers, backButton, nextButton] = [
    ".step-title",
    ".step-text",
    ".lesson .equation",
    ".answers",
    "[data-action=goToPreviousStep]",
    "[data-action=goToNextStep]",
  ].map((selector) => getElement(selector));
  const losesFocus =
    answers.contains(document.activeElement) ||
    (index === 0 && document.activeElement === backButton);
  title.textContent = formatTitle(step);
  title.hidden = index === 0;
  selectedAnswerIndex = null;
  // Python renders this HTML from the lab's Markdown, with raw HTML disabled.
  if (isAsking()) text.textContent = step.question;
  else text.innerHTML = step.text_html;
  equation.innerHTML = isAsking() ? "" : step.equation_html;
  equation.hidden = isAsking();
  answers.replaceChildren(...(isAsking() ? step.answers.map(createAnswerButton) : []));
  getElement(".step-count").textContent = index === 0 ? "" : `${index} of ${steps.length - 1}`;
  if (losesFocus) nextButton.focus();
  backButton.hidden = index === 0;
  nextButton.textContent = getNextLabel(index);
}

viewStore.addListener("request", renderStep);
registerActions({
  goToNextStep() {
    if (isAsking()) goToStep(getStepIndex());
    else if (steps.length > 1)
      goToStep((getStepIndex() + 1) % steps.length, { showsQuestion: true });
  },
  goToPreviousStep: () => goToStep(getStepIndex() - 1),
  resetView: () => goToStep(0),
  answerPrediction(button) {
    selectedAnswerIndex = Number(button?.value);
    goToStep(getStepIndex());
  },
});
