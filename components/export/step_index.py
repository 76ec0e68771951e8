"""The index page of `export --all`."""

from collections.abc import Mapping
from html import escape

from components.views.lesson import load_lesson, render_markdown
from components.views.view import View

_DOCUMENT_START = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Guided steps</title>
<style>
body { font: 17px/1.5 system-ui; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
img { width: 100%; }
h2 { margin-top: 3rem; }
</style></head>
<body><h1>bias-variance: every guided step</h1>
"""


def build_step_index(views_by_file_name: Mapping[str, View]) -> str:
    """Each view must be a guided step, and its key the name of its image."""
    fragments = []
    for file_name, view in views_by_file_name.items():
        assert view.step is not None
        lesson = load_lesson(view.lab)
        section = lesson.steps[view.step.name]
        if view.step is view.lab.steps[0]:
            fragments.append(f"<h2>{escape(lesson.introduction.title)}</h2>")
        fragments.append(
            f"<h3>{escape(section.title)}</h3>"
            f"{render_markdown(section.text)}{render_markdown(section.equation)}"
            f'<a href="{escape(file_name)}"><img src="{escape(file_name)}" '
            f'alt="{escape(view.scene.summary)}" loading="lazy"></a>'
        )
    return _DOCUMENT_START + "\n".join(fragments) + "</body></html>"
