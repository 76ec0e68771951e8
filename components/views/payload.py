"""Builds a view's payload: figures that the page can update in place, and formatted text."""

import numpy as np

from components.core.params import NumericSpec, Point, format_exact
from components.views.figure_payload import build_figure_payload
from components.views.interpretation_payload import build_interpretation_payload
from components.views.payload_types import SliderValues, ViewPayload
from components.views.readouts import compute_bar_fractions, format_readouts
from components.views.view import View


def build_payload(view: View) -> ViewPayload:
    scene, specs = view.scene, view.lab.param_specs
    with np.errstate(over="ignore"):  # a value past float32's range is off the plot anyway
        figures = [build_figure_payload(figure) for figure in scene.figures]
    example = None if view.user_dataset else view.dataset
    interpretation = example.interpretation if example else None
    return ViewPayload(
        link=view.link,
        pin=view.pin,
        is_pinned=view.pinned is not None,
        settings=view.settings,
        fitted={name: specs[name].format_value(value) for name, value in scene.fitted.items()},
        fitted_rounded={name: f"{value:.4g}" for name, value in scene.fitted.items()},
        presets={
            name: [
                "" if value is None else specs[name].format_value(value)
                for value in presets.values()
            ]
            for name, presets in scene.presets.items()
        },
        hidden_params=[name for name, spec in specs.items() if not spec.is_visible(view.params)],
        slider_values=get_slider_values(view, skip_unchanged=True),
        figures=figures,
        is_wide=scene.is_wide,
        readouts=format_readouts(view.lab, scene),
        bar_fractions=compute_bar_fractions(scene),
        summary=scene.summary,
        interpretation=build_interpretation_payload(interpretation) if interpretation else None,
    )


def get_slider_values(view: View, *, skip_unchanged: bool = False) -> SliderValues:
    """`skip_unchanged` omits each declared slider that already has the current value."""
    slider_values = {}
    for name, spec in view.lab.param_specs.items():
        if not isinstance(spec, NumericSpec) or spec.slider is None:
            continue
        value = getattr(view.params, name)
        slider = view.scene.sliders.get(name, spec.slider)
        if isinstance(spec, Point):
            coordinates = {f"{name}.0": value[0], f"{name}.1": value[1]}
        else:
            coordinates = {name: view.scene.fitted.get(name, value)}
        for key, coordinate in coordinates.items():
            if skip_unchanged and slider is spec.slider and coordinate in slider.values:
                continue
            slider_values[key] = [
                format_exact(each)
                for each in slider.include_value(coordinate).values
                if spec.is_valid_value(each)  # an extended slider can pass the parameter's limits
            ]
    return slider_values
