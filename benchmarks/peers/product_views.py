"""The peers draw the product's scenes, so all three targets compute and show the same values."""

from components import labs
from components.views.payload import get_slider_values
from components.views.query import parse_view
from components.views.readouts import format_readouts


def load_view(lab_name, query_params):
    """The view, and the values of its weight slider."""
    view = parse_view(labs.load_lab(lab_name), query_params)
    return view, [float(value) for value in get_slider_values(view)["weight"]]


def format_summary(view):
    readouts = format_readouts(view.lab, view.scene)
    readouts_text = "; ".join(f"{name} {text}" for name, text in readouts.items())
    return f"{view.scene.summary} {readouts_text}"
