"""A view's numbers as CSV, at full precision."""

import csv
import io
import math
from collections.abc import Iterable, Iterator

from components.export.formats import WHOLE_VIEW
from components.plotting.text_layout import unescape_text
from components.views.view import View

_BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel misreads non-ASCII text."""


def build_csv(view: View, figure_number: int = WHOLE_VIEW) -> str:
    """One figure's points. For the whole view, the results table, or else every figure's points."""
    results = view.scene.results
    if results and figure_number == WHOLE_VIEW:
        return _format_csv(results, zip(*results.values(), strict=True))
    return _format_csv(("figure", "panel", "series", "x", "y"), _iter_points(view, figure_number))


def _iter_points(view: View, figure_number: int) -> Iterator[tuple[int, int, str, float, float]]:
    for number, figure in enumerate(view.scene.figures, start=1):
        if figure_number not in (WHOLE_VIEW, number):
            continue
        for trace in figure["data"]:
            if "name" not in trace:
                continue
            panel, series = int(trace.get("xaxis", "x1")[1:]), unescape_text(trace["name"])
            x_values = trace["customdata" if "customdata" in trace else "x"].tolist()
            for x, y in zip(x_values, trace["y"].tolist(), strict=True):
                if not math.isnan(x + y):
                    yield number, panel, series, x, y


def _format_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    output = io.StringIO()
    output.write(_BYTE_ORDER_MARK)
    writer = csv.writer(output)
    writer.writerow(header)
    writer.writerows(
        [_escape_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return output.getvalue()


def _escape_formula(text: str) -> str:
    """A spreadsheet would evaluate a cell that starts like a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
