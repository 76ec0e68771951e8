"""Parses a lab's Markdown file. In a step, `{{name}}` is replaced by a number from its scene."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from components.core.errors import InputError
from components.core.formatting import format_percent
from components.core.lab import Lab
from components.core.scene import Readout
from components.views.readouts import format_readout
from components.views.view import View

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(
    dollarmath_plugin,
    renderer=lambda tex, options: convert(
        tex, display="block" if options["display_mode"] else "inline"
    ),
)
_PLACEHOLDER = re.compile(r"\{\{(?:(?P<step>[\w-]+)\.)?(?P<name>\w+)(?P<percent>:%)?\}\}")
_CHECKED_PREFIX = "- [x] "


@dataclass(frozen=True, kw_only=True)
class LessonSection:
    title: str
    text: str
    """Markdown."""
    equation: str = ""
    question: str = ""
    answers: tuple[str, ...] = ()
    correct_answer_index: int = 0


@dataclass(frozen=True, kw_only=True)
class Lesson:
    introduction: LessonSection
    steps: Mapping[str, LessonSection]
    derivations: list[LessonSection]
    python_snippets: Mapping[str, str]
    """By the dataset's model, from `## Python` and `## Python: model`."""


@cache
def render_markdown(markdown: str) -> str:
    """Only for a lab's own text. Equations become MathML, which needs no script."""
    return str(_MARKDOWN.render(markdown))


@cache
def load_lesson(lab: Lab) -> Lesson:
    markdown = lab.lesson_file.read_text(encoding="utf-8-sig")
    introduction, sections = _split_at_headings(markdown, "##")
    steps = {}
    for heading, body in _split_at_headings(sections.get("Steps", ""), "###")[1].items():
        name, _, title = heading.partition(": ")
        steps[name] = _parse_section(title, _fill_placeholders(lab, name, body))
    if missing_names := [step.name for step in lab.steps if step.name not in steps]:
        raise InputError(
            f"there is no heading `### {missing_names[0]}: Title`", lab.lesson_file.name
        )
    title, _, body = introduction.lstrip().removeprefix("# ").partition("\n")
    derivations = _split_at_headings(sections.get("Derivations", ""), "###")[1]
    return Lesson(
        introduction=_parse_section(title, body),
        steps=steps,
        derivations=[LessonSection(title=title, text=text) for title, text in derivations.items()],
        python_snippets={
            heading.partition(": ")[2]: body.strip().removeprefix("```python\n").removesuffix("```")
            for heading, body in sections.items()
            if heading.startswith("Python")
        },
    )


@cache
def get_step_values(lab: Lab, step_name: str) -> dict[str, Readout]:
    """A step's parameters and readouts, by name."""
    step = {step.name: step for step in lab.steps}[step_name]
    view = View.from_step(lab, step)
    return {**vars(view.params), **view.scene.fitted, **view.scene.readouts}


def _split_at_headings(markdown: str, marker: str) -> tuple[str, dict[str, str]]:
    """The text before the first heading of this level, and each heading's body."""
    preamble, *parts = re.split(rf"^{marker} (.+)\n", markdown, flags=re.MULTILINE)
    return preamble, dict(zip(parts[::2], parts[1::2], strict=True))


def _parse_section(title: str, body: str) -> LessonSection:
    """A last line of `$$…$$` is the equation, and a block quote is a question with its answers."""
    lines = body.strip().splitlines()
    equation = lines.pop() if lines and lines[-1].startswith("$$") else ""
    question, *answers = [line.removeprefix("> ") for line in lines if line.startswith("> ")] or [
        ""
    ]
    is_correct = [answer.startswith(_CHECKED_PREFIX) for answer in answers]
    return LessonSection(
        title=title,
        text=" ".join(line for line in lines if line and not line.startswith(">")),
        equation=equation,
        question=question,
        answers=tuple(answer[len(_CHECKED_PREFIX) :] for answer in answers),
        correct_answer_index=is_correct.index(True) if any(is_correct) else 0,
    )


def _fill_placeholders(lab: Lab, step_name: str, text: str) -> str:
    """`{{mse}}` is this step's, `{{flat.mse}}` the step flat's, `{{level:%}}` a percentage."""

    def format_placeholder(match: re.Match[str]) -> str:
        try:
            value = get_step_values(lab, match["step"] or step_name)[match["name"]]
        except KeyError as error:
            message = f"{match[0]} in the step {step_name}: the lab has no {error}"
            raise InputError(message, lab.lesson_file.name) from None
        if match["percent"]:
            return format_percent(np.asarray(value, float))
        is_point = isinstance(value, tuple) or (
            isinstance(value, np.ndarray) and value.shape == (2,)
        )
        return f"({format_readout(value)})" if is_point else format_readout(value)

    return _PLACEHOLDER.sub(format_placeholder, text)
