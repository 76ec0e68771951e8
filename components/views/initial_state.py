"""What the page's JavaScript needs when a lab opens."""

from collections.abc import Sequence
from functools import cache

from components.core.lab import Lab, Step
from components.views.lesson import LessonSection, load_lesson, render_markdown
from components.views.payload import build_payload, get_slider_values
from components.views.payload_types import InitialState, StepPayload
from components.views.view import FLAGS, View


def build_initial_state(
    view: View, *, notices: Sequence[str], navigation_id: int, build_hash: str
) -> InitialState:
    display_options = {
        "step": view.step.name if view.step else "",
        "pin": view.pinned.pin if view.pinned else "",
        "focus": str(view.focus),
    } | {flag: "1" if flag in view.flags else "" for flag in FLAGS}
    return InitialState(
        lab=view.lab.name,
        title=view.lab.short_title,
        navigation_id=navigation_id,
        build_hash=build_hash,
        payload=build_payload(view),
        slider_values=get_slider_values(View.from_step(view.lab)),
        display_options=display_options,
        steps=_build_step_payloads(view.lab),
        notices=list(notices),
    )


@cache
def _build_step_payloads(lab: Lab) -> list[StepPayload]:
    lesson = load_lesson(lab)
    return [
        _build_step_payload(lab, None, lesson.introduction),
        *(_build_step_payload(lab, step, lesson.steps[step.name]) for step in lab.steps),
    ]


def _build_step_payload(lab: Lab, step: Step | None, section: LessonSection) -> StepPayload:
    view = View.from_step(lab, step)
    question_view = View.from_step(lab, step, is_asking=True)
    return StepPayload(
        name=step.name if step else "",
        title=section.title if step else "",
        text_html=render_markdown(section.text),
        equation_html=render_markdown(section.equation),
        question=section.question,
        answers=list(section.answers),
        correct_answer_index=section.correct_answer_index,
        settings=view.settings,
        question_settings=question_view.settings if section.question else None,
        focus=view.focus,
    )
