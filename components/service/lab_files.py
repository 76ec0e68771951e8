"""Loads labs from a user's Python files, and builds a site's registry."""

import re
import sys
import traceback
from collections.abc import Sequence
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from components import labs
from components.core.errors import InputError, quote_user_text
from components.core.lab import Lab
from components.core.scene import MAX_FIGURE_COUNT
from components.service.lab_registry import LabRegistry
from components.views.payload import build_payload
from components.views.query import DISPLAY_OPTION_NAMES
from components.views.view import View

_RESERVED_NAMES = (*labs.NAMES, labs.HOME_NAME, "health", "assets", "deck")


def load_lab_files(paths: Sequence[Path]) -> dict[str, Lab]:
    """The labs by name. Raises InputError, with the line if it is known, for an invalid file."""
    user_labs: dict[str, Lab] = {}
    for path in paths:
        try:
            if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*\.py", path.name):
                raise InputError("its name must be letters, digits, _ or -, and end in .py")
            if path.stem in (*_RESERVED_NAMES, *user_labs):
                raise InputError(f"the name {path.stem} is in use; rename the file")
            user_labs[path.stem] = _load_lab_file(path.resolve())
        except Exception as error:  # the user's code can raise anything
            message = f"{quote_user_text(path.name)}: {_describe_error(error, path.resolve())}"
            raise InputError(message, "--lab") from error
    return user_labs


def build_registry(lab_files: Sequence[Path] = ()) -> LabRegistry:
    user_labs = load_lab_files(lab_files)
    return LabRegistry(
        labs={name: labs.load_lab(name) for name in labs.NAMES} | user_labs,
        home=labs.load_lab(labs.HOME_NAME),
        user_lab_names=user_labs.keys(),
    )


def _load_lab_file(path: Path) -> Lab:
    # Imported here because Markdown is slow to import, and `values` needs it only for this check.
    from components.views.lesson import load_lesson

    spec = spec_from_file_location(f"bias_variance_lab_{path.stem}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    lab = getattr(module, "LAB", None)
    if not isinstance(lab, Lab) or Path(lab.module_file) != path:
        raise InputError("it must define LAB = Lab(__file__, …)")
    if unknown_names := [name for name in lab.controls if name not in lab.param_specs]:
        raise InputError(f"controls has {unknown_names[0]!r}, which is not a field of its Params")
    if not lab.controls or getattr(lab.param_specs[lab.controls[0]], "slider", None) is None:
        raise InputError("controls must start with a parameter that has a slider")
    if reserved_names := [name for name in lab.param_specs if name in DISPLAY_OPTION_NAMES]:
        raise InputError(f"links reserve the name {reserved_names[0]!r}; rename that parameter")
    for step in (None, *lab.steps):
        view = View.from_step(lab, step)
        if not 1 <= len(view.scene.figures) <= MAX_FIGURE_COUNT:
            figure_count = len(view.scene.figures)
            raise InputError(
                f"draw must return 1 to {MAX_FIGURE_COUNT} figures; got {figure_count}"
            )
        if unknown_names := [name for name in lab.readouts if name not in view.scene.readouts]:
            raise InputError(f"readouts has {unknown_names[0]!r}, which draw does not return")
        build_payload(view)
    load_lesson(lab)
    return lab


def _describe_error(error: Exception, path: Path) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"cannot read {quote_user_text(Path(error.filename).name)}: {error.strerror}"
    description = (
        str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    )
    frames = traceback.extract_tb(error.__traceback__)
    line_numbers = [frame.lineno for frame in frames if frame.filename == str(path)]
    return f"line {line_numbers[-1]}: {description}" if line_numbers else description
