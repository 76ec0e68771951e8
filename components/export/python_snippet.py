"""A few lines on `estimators` that reproduce a view's numbers."""

import math
import re

import numpy as np

from components.views.lesson import load_lesson
from components.views.view import View


def build_python_snippet(view: View) -> str:
    """The lab's snippet with assignments for the settings and data that it uses, if it has one."""
    dataset = view.dataset
    snippet = load_lesson(view.lab).python_snippets.get(dataset.model if dataset else "")
    if snippet is None:
        return ""
    imports, _, body = snippet.partition("\n\n")
    values = {name: getattr(view.params, name) for name in view.lab.param_specs}
    if dataset:
        values |= dataset.arrays
    # A name is in use where it stands alone, and not as an attribute or in quotes.
    used_names = set(re.findall(r"""(?<![\w."])[a-z_]+\b""", re.sub(r"#.*", "", body)))
    assignments = "".join(
        f"{name} = {_format_literal(value)}\n"
        for name, value in values.items()
        if name in used_names
    )
    return f"{imports}\n\n{assignments}\n{body}"


def _format_literal(value: object) -> str:
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    return 'float("inf")' if value == math.inf else repr(value)
