"""The sidebar's controls, built from a lab's parameters. assets/js/ui/controls.js runs them."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from components.core.params import Choice, Number, NumericSpec, ParameterSpec, Point, Switch
from components.data.options import FileOption
from components.page.custom_components import UncontrolledElement, build_button
from components.views.view import View

_DRAW_COUNTS = (1, 10, 500)


def build_controls(view: View) -> list[Component]:
    lab = view.lab
    secondary_controls = [
        build_control(view, name)
        for name, spec in lab.param_specs.items()
        if name not in lab.controls and not isinstance(spec, FileOption)
    ]
    controls: list[Component] = [build_control(view, name) for name in lab.controls]
    if secondary_controls:
        controls.append(html.Details([html.Summary("More"), *secondary_controls], className="more"))
    return controls


def build_label(spec: ParameterSpec[Any], element_id: str) -> html.Label:
    if not spec.symbol:
        return html.Label(spec.label, htmlFor=element_id)
    return html.Label([f"{spec.label} ", html.I(spec.symbol)], htmlFor=element_id)


def build_control(view: View, name: str) -> UncontrolledElement:
    spec, element_id = view.lab.param_specs[name], f"input-{name}"
    label = build_label(spec, element_id)
    children: list[Component]
    if isinstance(spec, Switch):
        checkbox = UncontrolledElement(
            "input", id=element_id, type="checkbox", role="switch", className="form-check-input"
        )
        children = [checkbox, label]
    elif isinstance(spec, Choice):
        options = [
            UncontrolledElement("option", text, value=value) for value, text in spec.options.items()
        ]
        children = [label, UncontrolledElement("select", options, id=element_id)]
    else:
        text_input = UncontrolledElement(
            "input",
            id=element_id,
            type="text",
            className="text-input",
            title=spec.constraint_text,
            autoComplete="off",
            spellCheck=False,
        )
        children = [label, text_input, *_build_sliders(name, spec)]
        if chips := [*_build_preset_chips(view, name), *_build_draw_chips(view, name)]:
            children.append(html.Div(chips, className="chips"))
    # The style sheet selects controls by their spec's class name.
    class_name = f"control {type(spec).__name__.lower()}"
    return UncontrolledElement("div", children, className=class_name, data_param=name)


def _build_sliders(name: str, spec: ParameterSpec[Any]) -> list[UncontrolledElement]:
    if not isinstance(spec, NumericSpec) or spec.slider is None:
        return []
    directions = (
        {f"{name}.0": "east", f"{name}.1": "north"} if isinstance(spec, Point) else {name: None}
    )
    return [
        UncontrolledElement(
            "input",
            type="range",
            min=0,
            step=1,
            data_slider=key,
            aria_label=f"{spec.label}, {direction}" if direction else spec.label,
            title=direction,
        )
        for key, direction in directions.items()
    ]


def _build_preset_chips(view: View, name: str) -> list[UncontrolledElement]:
    """The parameter's constant presets, then those whose values each payload supplies."""
    spec = view.lab.param_specs[name]
    constant_presets: dict[str, float | None] = {}
    if isinstance(spec, Number):
        constant_presets |= spec.presets
        if spec.is_fitted:
            constant_presets["Fitted"] = None
    return [
        *(
            build_button(label, "applyPreset", "chip", value=spec.format_value(value))
            for label, value in constant_presets.items()
        ),
        *(
            build_button(label, "applyPreset", "chip", data_preset_index=index)
            for index, label in enumerate(view.scene.presets.get(name, ()))
        ),
    ]


def _build_draw_chips(view: View, name: str) -> list[UncontrolledElement]:
    """For the number of experiments, where it is a primary control."""
    spec = view.lab.param_specs[name]
    is_primary = name == "experiments" and name in view.lab.controls
    if not (is_primary and isinstance(spec, Number) and spec.slider):
        return []
    chips = [
        build_button(
            f"Draw {count}" if count == 1 else str(count),
            "drawExperiments",
            "chip",
            value=count,
            aria_label=f"Draw {count}",
        )
        for count in _DRAW_COUNTS
        if count <= spec.slider.values[-1]
    ]
    return [*chips, build_button("+1", "addExperiment", "chip", aria_label="+1: draw one more")]
