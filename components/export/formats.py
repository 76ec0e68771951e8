"""Export formats by file extension, and the names of exported files."""

import re

from components.core.errors import InputError
from components.views.view import View

IMAGE_EXTENSIONS = ("png", "svg", "pdf")
MEDIA_TYPES = {
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "html": "text/html",
    "csv": "text/csv",
}
WHOLE_VIEW = 0
"""The figure number that selects every figure."""
_MAX_SETTINGS_LENGTH = 80


def check_figure_number(view: View, figure_number: int, parameter_name: str) -> None:
    figure_count = len(view.scene.figures)
    if not WHOLE_VIEW <= figure_number <= figure_count:
        message = f"{view.lab.name} has figures 1 to {figure_count}; got {figure_number}"
        raise InputError(message, parameter_name)


def build_file_name(view: View, figure_number: int, file_extension: str) -> str:
    """Such as `navigation_weight-10_figure-2.png`."""
    settings = view.link.partition("?")[2].replace("&", "_").replace("=", "-")
    settings = re.sub(r"(%\w\w|[^\w.,-])+", "~", settings, flags=re.ASCII)[:_MAX_SETTINGS_LENGTH]
    parts = [view.lab.name, settings]
    if figure_number != WHOLE_VIEW:
        parts.append(f"figure-{figure_number}")
    elif file_extension == "csv" and view.scene.results:
        parts.append("results")
    return f"{'_'.join(filter(None, parts))}.{file_extension}"
