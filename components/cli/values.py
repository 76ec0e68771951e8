"""`values`: a view's numbers as JSON, and a lab's parameters as help text."""

import json
import textwrap
from collections.abc import Mapping

from components.core.lab import Lab
from components.data.options import ColumnName, ColumnNames, FileOption
from components.views.json_encoding import convert_to_json_safe
from components.views.view import View

_HELP_WIDTH = 96
_NAME_COLUMN_WIDTH = 19


def format_values_json(view: View) -> str:
    """A parameter that was fitted or inferred shows the value in use."""
    specs = view.lab.param_specs
    params = {
        name: getattr(view.params, name)
        for name, spec in specs.items()
        if isinstance(spec, ColumnName | ColumnNames) or not isinstance(spec, FileOption)
    } | dict(view.scene.fitted)
    if view.dataset and view.dataset.interpretation:
        for name, columns in view.dataset.interpretation.roles.items():
            params[name] = columns if isinstance(specs[name], ColumnNames) else columns[0]
    sections = (_format_section("params", params), _format_section("readouts", view.scene.readouts))
    return "{\n" + ",\n".join(sections) + "\n}"


def _format_section(title: str, values: Mapping[str, object]) -> str:
    """One line for each value, where `json.dumps` would give one for each array entry."""
    lines = (
        f"    {json.dumps(name)}: {json.dumps(convert_to_json_safe(value))}"
        for name, value in values.items()
    )
    return f'  "{title}": {{\n' + ",\n".join(lines) + "\n  }"


def format_params_help(lab: Lab) -> str:
    lines = [f"inputs of {lab.name}, as {lab.name}?name=value&name=value:"]
    for name, spec in lab.param_specs.items():
        text = f"{spec.label}: {spec.constraint_text}."
        if default := lab.default_settings[name]:
            text += f" Default: {default}"
        lines.append(
            textwrap.fill(
                text,
                _HELP_WIDTH,
                initial_indent=f"  {name} ".ljust(_NAME_COLUMN_WIDTH),
                subsequent_indent=" " * _NAME_COLUMN_WIDTH,
            )
        )
    return "\n".join(lines)
