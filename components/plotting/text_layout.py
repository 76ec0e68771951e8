"""Text in figures: escaping, measurement, wrapping and overlap resolution."""

import html
import textwrap
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

LINE_HEIGHT_PX = 15
_MIN_COLUMN_COUNT = 4

type Side = Literal[
    "above", "below", "left", "right", "above left", "above right", "below left", "below right"
]


class LabelAnchor(NamedTuple):
    """The offsets lead from the labelled point to the label's lower left corner."""

    text_position: str
    """Plotly's `textposition`."""
    x_offset: float
    """In label widths."""
    y_offset: float
    """In line heights."""


LABEL_ANCHORS: dict[Side, LabelAnchor] = {
    "above": LabelAnchor("middle center", x_offset=-0.5, y_offset=0.2),
    "below": LabelAnchor("middle center", x_offset=-0.5, y_offset=-1.2),
    "left": LabelAnchor("middle left", x_offset=-1, y_offset=-0.5),
    "right": LabelAnchor("middle right", x_offset=0, y_offset=-0.5),
    "above left": LabelAnchor("middle left", x_offset=-1, y_offset=0.15),
    "above right": LabelAnchor("middle right", x_offset=0, y_offset=0.15),
    "below left": LabelAnchor("middle left", x_offset=-1, y_offset=-1.15),
    "below right": LabelAnchor("middle right", x_offset=0, y_offset=-1.15),
}


def escape_text(text: str) -> str:
    """Prevents Plotly from interpreting `text` as tags, entities or TeX."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def unescape_text(escaped_text: str) -> str:
    return html.unescape(escaped_text.replace("<br>", " "))


@lru_cache(maxsize=256)
def _estimate_character_width(character: str) -> float:
    """In em."""
    if character in "WMm@%—∞→…" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    if character in " .,:;'|!()[]/-fijltrI²⁰¹³⁴⁵⁶⁷⁸⁹⁻":
        return 0.32
    return 0.74 if character.isupper() or character in "w&" else 0.57


def estimate_text_width(escaped_text: str, size: float) -> float:
    """An upper estimate in pixels at font size `size`, since no font metrics are available."""
    lines = html.unescape(escaped_text.replace("<br>", "\n")).split("\n")
    return size * max(sum(map(_estimate_character_width, line)) for line in lines)


def wrap_text(text: str, pixels: float, size: float, max_lines: int | None = None) -> str:
    """Escapes `text`, and breaks it into lines at most `pixels` wide at font size `size`."""
    text_width = estimate_text_width(escape_text(text), size) or 1
    column_count = max(int(pixels * len(text) / text_width), _MIN_COLUMN_COUNT)
    while True:
        lines = textwrap.wrap(text, column_count, max_lines=max_lines, placeholder="…")
        escaped_text = "<br>".join(map(escape_text, lines))
        if column_count <= _MIN_COLUMN_COUNT or estimate_text_width(escaped_text, size) <= pixels:
            return escaped_text
        column_count -= max(column_count // 20, 1)


@dataclass
class LabelBox:
    """A label's bounding box, in pixels from the plot's lower left corner."""

    left: float
    bottom: float
    width: float
    height: float = LINE_HEIGHT_PX

    def has_overlap(self, other: LabelBox) -> bool:
        return (
            self.left < other.left + other.width + 3
            and other.left < self.left + self.width + 3
            and self.bottom < other.bottom + other.height - 0.01
            and other.bottom < self.bottom + self.height - 0.01
        )

    def resolve_overlap(
        self, occupied_boxes: list[LabelBox], plot_width: float, plot_height: float
    ) -> None:
        """Moves the box inside the plot, then vertically to the nearest free position, if any."""
        max_bottom = plot_height - LINE_HEIGHT_PX
        self.left = max(min(self.left, plot_width - self.width - 2), 2)
        preferred_bottom = self.bottom = max(min(self.bottom, max_bottom), 0)
        if not any(map(self.has_overlap, occupied_boxes)):
            return
        candidates = [
            bottom
            for box in occupied_boxes
            for bottom in (box.bottom - LINE_HEIGHT_PX, box.bottom + box.height)
        ]
        for candidate in sorted(candidates, key=lambda bottom: abs(bottom - preferred_bottom)):
            self.bottom = candidate
            if 0 <= candidate <= max_bottom and not any(map(self.has_overlap, occupied_boxes)):
                return
        self.bottom = preferred_bottom
