"""Draws a pinned scene's main curves behind the current ones, for comparison."""

from dataclasses import replace

from components.core.scene import Figure, Scene, Trace


def add_pinned_traces(scene: Scene, pinned_scene: Scene) -> Scene:
    figures = list(map(_overlay_figure, scene.figures, pinned_scene.figures, strict=True))
    return replace(scene, figures=figures)


def _overlay_figure(figure: Figure, pinned_figure: Figure) -> Figure:
    if figure["layout"]["meta"]["axes"] != pinned_figure["layout"]["meta"]["axes"]:
        return figure
    pinned_traces = [
        _style_pinned_trace(trace)
        for trace in pinned_figure["data"]
        if trace.get("meta", {}).get("pin")
    ]
    return Figure(data=pinned_traces + figure["data"], layout=figure["layout"])


def _style_pinned_trace(trace: Trace) -> Trace:
    """Translucent and thick, so that it stays visible beneath an identical current trace."""
    styled = trace | {"name": f"{trace['name']}, pinned", "opacity": 0.28, "fill": "none"}
    if trace["mode"] == "markers":
        return styled | {"marker": trace["marker"] | {"size": trace["marker"]["size"] + 6}}
    return styled | {"line": trace["line"] | {"width": 6, "dash": "solid"}}
