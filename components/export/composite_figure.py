"""Lays out a view's sheet as one Plotly figure, for both the browser and the command line."""

from dataclasses import dataclass, replace

from components.core.scene import Figure
from components.data.options import FileOption
from components.export.canvas import MARGIN_PX, Canvas, Font, Rectangle
from components.export.formats import WHOLE_VIEW
from components.views.lesson import load_lesson
from components.views.readouts import MSE_TERM_LABELS, compute_bar_fractions, format_readouts
from components.views.view import View

_FIGURE_GAP_PX = 24
_MAX_READOUT_LENGTH = 29
_NO_BREAK_SPACE = "\u00a0"
_CAPTION_FONT = Font(11.5, "muted")


@dataclass(frozen=True)
class CompositeFigure:
    figure: Figure
    png_scale: float


def build_composite_figure(
    view: View, base_url: str, figure_number: int = WHOLE_VIEW
) -> CompositeFigure:
    is_whole_view = figure_number == WHOLE_VIEW
    canvas = Canvas(width=1120 if is_whole_view else 860)
    canvas.add_paragraph(_format_heading(view), Font(23, is_bold=True))
    canvas.add_paragraph(view.scene.summary, Font(15), space_after=18)
    if is_whole_view:
        _add_all_figures(canvas, view)
    else:
        _add_figure_row(canvas, [view.scene.figures[figure_number - 1]], height=460)
    canvas.cursor_y += 14
    _add_readouts(canvas, view)
    canvas.add_paragraph(_format_caption(view), _CAPTION_FONT, space_after=0)
    canvas.add_paragraph(base_url + replace(view, flags=frozenset()).link, _CAPTION_FONT)
    return CompositeFigure(canvas.build_figure(), png_scale=2.5 if is_whole_view else 3)


def _format_heading(view: View) -> str:
    lesson = load_lesson(view.lab)
    if view.step is None or "ask" in view.flags:
        return lesson.introduction.title
    return f"{lesson.introduction.title}  ·  {lesson.steps[view.step.name].title}"


def _add_figure_row(canvas: Canvas, figures: list[Figure], *, height: float) -> None:
    width = (canvas.content_width - _FIGURE_GAP_PX * (len(figures) - 1)) / len(figures)
    for index, figure in enumerate(figures):
        left = MARGIN_PX + index * (width + _FIGURE_GAP_PX)
        canvas.add_figure(
            figure, Rectangle(left=left, top=canvas.cursor_y, width=width, height=height)
        )
    canvas.cursor_y += height


def _add_all_figures(canvas: Canvas, view: View) -> None:
    side_figures = list(view.scene.figures)
    enlarged_figure = side_figures.pop(min(view.focus, len(side_figures)) - 1)
    if enlarged_figure is not view.scene.figures[0]:
        side_figures = side_figures[:1]  # the main figure needs the whole side area
    if view.scene.is_wide and side_figures:
        _add_figure_row(canvas, [enlarged_figure], height=350)
        canvas.cursor_y += 10
        _add_figure_row(canvas, side_figures, height=240)
        return
    top, height, gap = canvas.cursor_y, 500, 6
    width = 0.58 * canvas.content_width if side_figures else canvas.content_width
    canvas.add_figure(
        enlarged_figure, Rectangle(left=MARGIN_PX, top=top, width=width, height=height)
    )
    for index, figure in enumerate(side_figures):
        rectangle = Rectangle(
            left=MARGIN_PX + width + _FIGURE_GAP_PX,
            top=top + index * (height + gap) / len(side_figures),
            width=canvas.content_width - width - _FIGURE_GAP_PX,
            height=(height + gap) / len(side_figures) - gap,
        )
        canvas.add_figure(figure, rectangle)
    canvas.cursor_y += height


def _add_readouts(canvas: Canvas, view: View) -> None:
    texts = format_readouts(view.lab, view.scene)
    if fractions := compute_bar_fractions(view.scene):
        mse, bias, variance = (f"{label} {texts[name]}" for name, label in MSE_TERM_LABELS.items())
        equation, top = f"{mse}  =  {bias}  +  {variance}", canvas.cursor_y
        canvas.add_text(equation, Font(15, is_bold=True), left=MARGIN_PX, top=top)
        left, width = MARGIN_PX + 0.6 * canvas.content_width, 0.4 * canvas.content_width
        track = Rectangle(left=left, top=top + 3, width=width, height=14)
        bias_width, variance_width = (width * fraction for fraction in fractions)
        canvas.add_rectangle(track, "grid")
        canvas.add_rectangle(track._replace(width=bias_width), "bias")
        # Thinner, so that the two terms differ in greyscale too.
        variance_bar = Rectangle(
            left=left + bias_width, top=top + 6, width=variance_width, height=8
        )
        canvas.add_rectangle(variance_bar, "variance")
        canvas.cursor_y += 32
    entries = (
        f"{label}: {texts[name]} {texts.get(name + '_se', '')}".strip().replace(
            " ", _NO_BREAK_SPACE
        )
        for name, label in view.lab.readouts.items()
        if len(texts[name]) <= _MAX_READOUT_LENGTH
    )
    canvas.add_paragraph("       ".join(entries), Font(13), space_after=12)


def _format_caption(view: View) -> str:
    specs, fitted = view.lab.param_specs, view.scene.fitted
    settings = (
        f"{name}={text or f'{fitted[name]:.4g} (fitted)'}".replace(" ", _NO_BREAK_SPACE)
        for name, text in view.settings.items()
        if specs[name].is_visible(view.params) and not isinstance(specs[name], FileOption)
    )
    sentences = [f"Settings: {', '.join(settings)}."]
    if view.dataset:
        sentences.insert(0, f"Data: {view.dataset.caption}.")
    if view.pinned:
        sentences.append(f"The pale, thick curves are pinned at: {view.pinned.pin}.")
    return " ".join(sentences)
