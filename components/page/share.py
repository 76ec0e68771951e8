"""The contents of the Share dialog."""

from dataclasses import replace
from html import escape

import segno
from dash import html
from dash.development.base_component import Component

from components.export.python_snippet import build_python_snippet
from components.page.custom_components import UncontrolledElement, build_button
from components.views.view import View

_MAX_QR_URL_LENGTH = 999


def build_qr_code(url: str) -> html.Div:
    image_uri = segno.make_qr(url).svg_data_uri(scale=6, border=2, light="#fff")
    image = html.Img(src=image_uri, alt=f"QR code for {url}")
    return html.Div([image, html.Code(url)], className="qr-code")


def build_share_dialog(view: View, base_url: str, *, is_reachable: bool) -> list[Component]:
    """`is_reachable` says whether other machines can open `base_url`."""
    view = replace(view, flags=view.flags & {"ask"})
    url = base_url + view.link
    embed_url = base_url + replace(view, flags=view.flags | {"embed"}).link
    embed_code = (
        f'<iframe src="{escape(embed_url)}" title="{escape(view.lab.short_title)}" width="100%" '
        'height="640" style="border:0"></iframe>'
    )
    notes = []
    if view.user_dataset:
        notes.append("The link holds your settings, never your data.")
    if not is_reachable:
        notes.append(
            "This address works on this machine only. Start with --share to open it to the room."
        )
    children: list[Component] = [
        _build_copyable_text("Link", url, button_label="Copy link"),
        html.P(" ".join(notes), className="help-text"),
        _build_copyable_text("Embed in a course page", embed_code, button_label="Copy embed code"),
    ]
    if is_reachable and len(url) <= _MAX_QR_URL_LENGTH:
        children.insert(0, build_qr_code(url))
    if snippet := build_python_snippet(view):
        children.append(
            _build_copyable_text(
                "The same numbers in Python", snippet, button_label="Copy as Python", is_code=True
            )
        )
    return children


def _build_copyable_text(
    label: str, text: str, *, button_label: str, is_code: bool = False
) -> html.Div:
    textarea = UncontrolledElement(
        "textarea",
        value=text,
        readOnly=True,
        rows=8 if is_code else 2,
        aria_label=label,
        wrap="off" if is_code else "soft",
    )
    button = build_button(button_label, "copyText", "chip")
    return html.Div([html.Strong(label), button, textarea], className="copyable")
