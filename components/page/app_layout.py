"""What every page shares: the HTML document, the navigation bar, the notice and the dialogs."""

from collections.abc import Sequence

import dash_bootstrap_components as dbc
from dash import dcc, html
from dash.development.base_component import Component

from components.core.lab import Lab
from components.data.limits import MAX_FILE_BYTES
from components.page import assets
from components.page.custom_components import UncontrolledElement, build_button, build_route_link

_SHORTCUTS = {
    "→ or Page Down": "Next step",
    "← or Page Up": "Previous step",
    "Arrow keys": "Move the slider or the point that has the focus; Shift moves a point further",
    "Delete": "Remove the beacon that has the focus",
    "P": "Play or stop",
    "G": "Pin or unpin a ghost",
    "N": "New noise",
    "R": "Reset",
    "S": "Save a screenshot",
    "F": "Projector mode; Esc leaves it",
    "T": "Light or dark",
    "?": "This list",
}


def build_index_template(url_prefix: str, build_hash: str) -> str:
    """Dash's `index_string`."""
    static_url = f"{url_prefix}_static/{build_hash}/"
    # Without these hints, the browser would discover the modules one level of imports at a time.
    preloads = "".join(
        f'<link rel="modulepreload" href="{static_url}{name}">'
        for name in assets.load_modules(assets.PAGE_MODULE)
    )
    return f"""<!DOCTYPE html>
<html lang="en" data-url-prefix="{url_prefix}" data-build-hash="{build_hash}"
  data-max-file-bytes="{MAX_FILE_BYTES}">
<head>{{%metas%}}<title>{{%title%}}</title>
<link rel="icon" href="{static_url}icon.svg">
<link rel="stylesheet" href="{static_url}page.css">
<script async src="{static_url}plotly.js" id="plotly"></script>
<script async type="module" src="{static_url}{assets.THEME_MODULE}"></script>
</head>
<body>{{%app_entry%}}<footer>{{%config%}}{{%scripts%}}{{%renderer%}}{preloads}
<script type="module" src="{static_url}{assets.PAGE_MODULE}" id="main-module"></script>
</footer></body>
</html>"""


def build_app_layout(labs: Sequence[Lab], url_prefix: str, lan_url: str | None) -> html.Div:
    notice = [
        html.Span(id="notice-text", role="alert"),
        build_button("×", "dismissNotice", "icon", aria_label="Dismiss"),
    ]
    return html.Div(
        [
            _build_navbar(labs, url_prefix, is_shared=lan_url is not None),
            UncontrolledElement("div", notice, id="notice", hidden=True),
            html.Main(id="page"),
            html.Div(id="live-region", className="visually-hidden", role="status"),
            _build_dialog("share", "Share this view", html.Div(id="share-body"), size="lg"),
            _build_dialog("help", "Keyboard shortcuts", _build_shortcut_table(), size="md"),
            dcc.Store(id="location"),
            dcc.Store(id="share-request"),
        ]
    )


def _build_navbar(labs: Sequence[Lab], url_prefix: str, *, is_shared: bool) -> html.Header:
    logo = html.Span(className="logo")
    links = [build_route_link(lab.short_title, url_prefix + lab.name) for lab in labs]
    children: list[Component] = [
        build_route_link([logo, "bias-variance"], url_prefix, className="brand"),
        UncontrolledElement("nav", links, aria_label="Labs"),
    ]
    if is_shared:
        children.append(build_button("Join", "openShareDialog", title="Show the room's QR code"))
    theme_labels = {"aria_label": "Switch between light and dark", "title": "Light or dark"}
    help_labels = dict.fromkeys(("aria_label", "title"), "Keyboard shortcuts")
    children += [
        build_button("◐", "toggleTheme", "icon", **theme_labels),
        build_button("?", "openHelp", "icon", **help_labels),
    ]
    return html.Header(children, className="navbar-main")


def _build_dialog(element_id: str, title: str, body: Component, *, size: str) -> Component:
    title_id = f"{element_id}-title"
    children = [dbc.ModalHeader(html.H2(title, id=title_id)), dbc.ModalBody(body)]
    dialog: Component = dbc.Modal(
        children, id=element_id, size=size, fade=False, labelledby=title_id
    )
    return dialog


def _build_shortcut_table() -> html.Div:
    rows = [
        html.Tr([html.Th(keys, scope="row"), html.Td(effect)])
        for keys, effect in _SHORTCUTS.items()
    ]
    toggle = build_button("Turn the one-letter shortcuts off or on", "toggleShortcuts", "chip")
    return html.Div([dbc.Table(html.Tbody(rows), size="sm", borderless=True), toggle])
