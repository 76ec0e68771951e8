"""A Bokeh server app, as its guide advises: built once, with callbacks that update data sources."""

import numpy as np
from bokeh.events import Pan
from bokeh.io import curdoc
from bokeh.layouts import column, row
from bokeh.models import ColumnDataSource, Div, Range1d, Slider
from bokeh.plotting import figure
from product_views import format_summary, load_view

document = curdoc()
query_params = {
    name: values[0].decode() for name, values in document.session_context.request.arguments.items()
}
view, weights = load_view(query_params.pop("lab"), query_params)


def build_source_data(scene_figure):
    """The columns of each non-text trace, then one set of columns for all the labels."""
    labels = [trace for trace in scene_figure["data"] if trace["mode"] == "text"]
    marks = [
        {axis: trace[axis].astype("f4") for axis in "xy"}
        for trace in scene_figure["data"]
        if trace["mode"] != "text"
    ]
    return [
        *marks,
        {key: np.array([label[key][0] for label in labels]) for key in ("x", "y", "text")},
    ]


def build_plot(scene_figure, width, height):
    layout = scene_figure["layout"]
    is_logarithmic = layout["yaxis"]["type"] == "log"
    plot = figure(
        title=layout["meta"]["title"],
        width=width,
        height=height,
        x_range=Range1d(*layout["xaxis"]["range"]),
        y_range=Range1d(
            *(10**limit if is_logarithmic else limit for limit in layout["yaxis"]["range"])
        ),
        y_axis_type="log" if is_logarithmic else "linear",
        x_axis_label=layout["xaxis"]["title"]["text"],
        y_axis_label=layout["yaxis"]["title"]["text"],
        tools="",
        toolbar_location=None,
    )
    sources = [ColumnDataSource(data) for data in build_source_data(scene_figure)]
    for trace, source in zip(scene_figure["data"], sources[:-1], strict=False):
        if "fillcolor" in trace:
            plot.patch(source=source, fill_color=trace["fillcolor"], line_color=None)
        if trace["mode"] == "lines":
            line = trace["line"]
            dash = "solid" if line["dash"] == "solid" else "dashed"
            plot.line(source=source, color=line["color"], width=line["width"], line_dash=dash)
        elif trace["mode"] == "markers":
            marker, alpha = trace["marker"], trace.get("opacity", 1)
            plot.scatter(
                source=source,
                size=marker["size"],
                fill_color=marker["color"],
                line_color=None,
                alpha=alpha,
            )
        if trace.get("name") == "simulated estimates":
            source.name = "scatter_source"
    plot.text(source=sources[-1], text_font_size="12px")
    return plot, sources


def update_sources(**changes):
    global view
    view = view.with_params(**changes)
    document.hold("combine")
    for scene_figure, (_, sources) in zip(view.scene.figures, plots_and_sources, strict=True):
        for source, data in zip(sources, build_source_data(scene_figure), strict=True):
            if any(source.data[key].tobytes() != values.tobytes() for key, values in data.items()):
                source.data = data
    summary.text = format_summary(view)
    document.unhold()


main_figure, *side_figures = view.scene.figures
plots_and_sources = [
    build_plot(main_figure, 580, 446),
    *(build_plot(side_figure, 410, 446 // len(side_figures)) for side_figure in side_figures),
]
slider = Slider(
    start=0,
    end=len(weights) - 1,
    value=weights.index(view.params.weight),
    title="Weight",
    width=286,
)
summary = Div(text=format_summary(view), width=1000)
slider.on_change("value", lambda _, __, index: update_sources(weight=weights[index]))
if "truth" in view.lab.param_specs:
    plots_and_sources[0][0].on_event(Pan, lambda event: update_sources(truth=(event.x, event.y)))
document.add_root(
    row(
        slider,
        column(
            row(plots_and_sources[0][0], column([plot for plot, _ in plots_and_sources[1:]])),
            summary,
        ),
    )
)
