"""Parses a link's query into a view."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from components.core.errors import InputError, quote_user_text
from components.core.lab import Lab, Step
from components.core.params import Number, Switch, parse_param
from components.core.scene import MAX_FIGURE_COUNT
from components.views.view import DEFAULT_PIN, FLAGS, View

MAX_QUERY_LENGTH = 60_000
DISPLAY_OPTION_NAMES = (*FLAGS, "step", "pin", "focus")
_FOCUS_SPEC = Number("figure", limits=(1, MAX_FIGURE_COUNT), is_integer=True)


def split_query(query: str) -> dict[str, str]:
    if len(query) > MAX_QUERY_LENGTH:
        raise InputError(f"the link is longer than the limit of {MAX_QUERY_LENGTH:,} characters")
    return dict(parse_qsl(query.lstrip("?"), keep_blank_values=True))


def parse_view(lab: Lab, query_params: Mapping[str, str], *, ignore_unknown: bool = False) -> View:
    """Raises InputError for the first invalid value.

    `ignore_unknown` skips unknown names, unless they look like a mistyped parameter.
    """
    view, errors = _parse_valid_params(lab, query_params, ignore_unknown=ignore_unknown)
    if errors:
        raise errors[0]
    return view


def parse_view_with_defaults(lab: Lab, query: str) -> tuple[View, list[str]]:
    """As a browser opens a link: an invalid value falls back to its default, with a notice."""
    try:
        query_params = split_query(query)
    except InputError as error:
        return View.from_step(lab), [f"{error}."]
    draw_errors: list[InputError] = []
    while True:
        view, parse_errors = _parse_valid_params(lab, query_params, ignore_unknown=True)
        try:
            view.draw_scene()
        except InputError as error:
            if not query_params:
                raise
            draw_errors.append(error)
            query_params = _remove_invalid_params(query_params, error)
        else:
            return view, [f"{error}. It was left out." for error in parse_errors + draw_errors]


def find_closest_name(name: str, known_names: Iterable[str]) -> str | None:
    """The known name that `name` is probably a typo of."""
    matches = difflib.get_close_matches(name[:60].lower(), known_names, n=1, cutoff=0.75)
    return matches[0] if matches else None


def _remove_invalid_params(query_params: Mapping[str, str], error: InputError) -> dict[str, str]:
    """Removes the parameter that the error names, or else the pin, or else all of them."""
    for invalid_name in (error.name, "pin"):
        if invalid_name in query_params:
            return {name: text for name, text in query_params.items() if name != invalid_name}
    return {}


def _parse_valid_params(
    lab: Lab, query_params: Mapping[str, str], *, ignore_unknown: bool
) -> tuple[View, list[InputError]]:
    """The view that the valid parameters give, and an error for each of the others."""
    values: dict[str, Any] = {}
    errors = []
    for name, text in query_params.items():
        try:
            if name in lab.param_specs:
                values[name] = parse_param(name, lab.param_specs[name], text)
            elif name not in DISPLAY_OPTION_NAMES:
                _check_unknown_name(lab, name, ignore_unknown=ignore_unknown)
            elif text:
                values[name] = _parse_display_option(lab, name, text)
        except InputError as error:
            errors.append(error)
    baseline = View.from_step(lab, values.pop("step", None), is_asking=values.pop("ask", False))
    flags = baseline.flags | {flag for flag in FLAGS if values.pop(flag, False)}
    focus, pinned = values.pop("focus", baseline.focus), values.pop("pin", None)
    view = replace(baseline, params=replace(baseline.params, **values), flags=flags, focus=focus)
    # Another dataset's points would be drawn against this one's names.
    if pinned and view.has_same_dataset(pinned):
        view = replace(view, pinned=pinned)
    return view, errors


def _check_unknown_name(lab: Lab, name: str, *, ignore_unknown: bool) -> None:
    closest_name = find_closest_name(name, lab.param_specs)
    if closest_name or not ignore_unknown:
        hint = (
            f"did you mean {closest_name}?" if closest_name else f"use {', '.join(lab.param_specs)}"
        )
        raise InputError(f"{quote_user_text(name)} is not an input of {lab.name}; {hint}")


def _parse_display_option(lab: Lab, name: str, text: str) -> Step | View | float | bool | None:
    if name == "step":
        steps = {step.name: step for step in lab.steps}
        if text not in steps:
            message = f"{quote_user_text(text)} is not a step; use one of {', '.join(steps)}"
            raise InputError(message, name)
        return steps[text]
    if name == "pin":
        pinned_params = split_query(text.removeprefix(DEFAULT_PIN))
        try:
            return parse_view(
                lab,
                {key: value for key, value in pinned_params.items() if key not in ("pin", "step")},
            )
        except InputError as error:
            raise InputError(str(error), name) from None
    if name == "focus":
        return parse_param(name, _FOCUS_SPEC, text)
    return parse_param(name, Switch(name), text)
