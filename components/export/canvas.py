"""Places text, rectangles and figures by pixel position in one Plotly figure."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from components.core.scene import Figure, Trace
from components.plotting.figures import BASE_LAYOUT
from components.plotting.text_layout import escape_text, estimate_text_width, wrap_text
from components.plotting.theme import COLOURS

MARGIN_PX = 36
_FIGURE_TITLE_HEIGHT_PX = 28
_BOLD_WIDTH_RATIO = 1.06
_LINE_SPACING = 1.3
_PAPER_COORDINATES = {"xref": "paper", "yref": "paper"}


class Rectangle(NamedTuple):
    """In pixels from the top left corner."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Font:
    size: float
    colour_name: str = "text"
    is_bold: bool = False


class Canvas:
    """Is filled from the top down, so its height is known only at the end."""

    def __init__(self, width: int) -> None:
        self.width, self.content_width = width, width - 2 * MARGIN_PX
        self.cursor_y: float = MARGIN_PX - 8
        self._texts: list[tuple[float, float, dict[str, object]]] = []
        self._rectangles: list[tuple[Rectangle, str]] = []
        self._figures: list[tuple[Rectangle, Figure]] = []

    def add_paragraph(self, text: str, font: Font, *, space_after: float = 6) -> None:
        """Wraps the text at the cursor, and moves the cursor below it."""
        max_width = self.content_width / _BOLD_WIDTH_RATIO if font.is_bold else self.content_width
        escaped_text = wrap_text(text, max_width, font.size)
        self._add_annotation(escaped_text, font, left=MARGIN_PX, top=self.cursor_y)
        self.cursor_y += _LINE_SPACING * font.size * (escaped_text.count("<br>") + 1) + space_after

    def add_text(self, text: str, font: Font, *, left: float, top: float) -> None:
        self._add_annotation(escape_text(text), font, left=left, top=top)

    def add_rectangle(self, rectangle: Rectangle, colour_name: str) -> None:
        self._rectangles.append((rectangle, COLOURS[colour_name]))

    def add_figure(self, figure: Figure, rectangle: Rectangle) -> None:
        left, top, width, height = rectangle
        title, margin = figure["layout"]["meta"]["title"], figure["layout"]["margin"]
        title_size = min(14, width / estimate_text_width(escape_text(title), _BOLD_WIDTH_RATIO))
        self.add_text(title, Font(title_size, is_bold=True), left=left, top=top)
        plot_area = Rectangle(
            left=left + margin["l"],
            top=top + _FIGURE_TITLE_HEIGHT_PX,
            width=width - margin["l"] - margin["r"],
            height=height - _FIGURE_TITLE_HEIGHT_PX - margin["b"],
        )
        self._figures.append((plot_area, figure))

    def build_figure(self) -> Figure:
        width, height = self.width, round(self.cursor_y + MARGIN_PX - 12)
        alignment = {
            "showarrow": False,
            "xanchor": "left",
            "yanchor": "top",
            "align": "left",
            "borderpad": 0,
        }
        layout: dict[str, Any] = BASE_LAYOUT | {
            "width": width,
            "height": height,
            "margin": dict.fromkeys("lrtb", 0),
            "paper_bgcolor": COLOURS["background"],
            "annotations": [
                {
                    **text,
                    **_PAPER_COORDINATES,
                    **alignment,
                    "x": left / width,
                    "y": 1 - top / height,
                }
                for left, top, text in self._texts
            ],
            "shapes": [
                {
                    **_PAPER_COORDINATES,
                    "type": "rect",
                    "fillcolor": colour,
                    "line": {"width": 0},
                    "x0": area.left / width,
                    "x1": (area.left + area.width) / width,
                    "y0": 1 - area.top / height,
                    "y1": 1 - (area.top + area.height) / height,
                }
                for area, colour in self._rectangles
            ],
        }
        traces: list[Trace] = []
        for area, figure in self._figures:
            domains = {
                "x": (area.left / width, area.width / width),
                "y": (1 - (area.top + area.height) / height, area.height / height),
            }
            traces += _merge_subplot_axes(figure, layout, domains)
        return Figure(data=traces, layout=layout)

    def _add_annotation(self, escaped_text: str, font: Font, *, left: float, top: float) -> None:
        weight = 700 if font.is_bold else 400
        plotly_font = {"size": font.size, "color": COLOURS[font.colour_name], "weight": weight}
        self._texts.append((left, top, {"text": escaped_text, "font": plotly_font}))


def _merge_subplot_axes(
    figure: Figure, layout: dict[str, Any], domains: dict[str, tuple[float, float]]
) -> list[Trace]:
    """Adds the figure's axes to `layout` under unused numbers, and returns its traces on them.

    `domains` gives the start and length of the figure's area along `x` and `y`, from 0 to 1.
    """
    existing_axis_count = sum(key.startswith("xaxis") for key in layout)

    def renumber_axis(axis_id: str) -> str:
        number = int(axis_id[1:] or 1) + existing_axis_count
        return f"{axis_id[0]}{number}" if number > 1 else axis_id[0]

    for key, axis in figure["layout"].items():
        if key.startswith(("xaxis", "yaxis")):
            direction, _, suffix = key.partition("axis")
            start, length = domains[direction]
            references = {
                name: renumber_axis(axis[name])
                for name in ("anchor", "scaleanchor")
                if name in axis
            }
            domain = [start + length * fraction for fraction in axis["domain"]]
            new_key = f"{direction}axis{renumber_axis(direction + suffix)[1:]}"
            layout[new_key] = axis | references | {"domain": domain}
    return [
        _add_text_halo(trace)
        | {f"{each}axis": renumber_axis(trace.get(f"{each}axis", each)) for each in "xy"}
        for trace in figure["data"]
    ]


def _add_text_halo(trace: Trace) -> Trace:
    """Outlines a label in the background colour, as the page's style sheet does."""
    if "textfont" not in trace:
        return trace
    shadow = ", ".join(f"{x}px {y}px 1px {COLOURS['background']}" for x in (-1, 1) for y in (-1, 1))
    return trace | {"textfont": trace["textfont"] | {"shadow": shadow}}
