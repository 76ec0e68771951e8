"""The Dash callbacks: routing, the Share dialog and the results table. None runs during a drag."""

from typing import TypedDict
from urllib.parse import urlsplit

from dash import ClientsideFunction, Dash, Input, Output
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from components.page.custom_components import NAMESPACE, UncontrolledElement
from components.page.data_panels import build_results_page
from components.page.home import build_home_page
from components.page.lab_page import build_lab_page
from components.page.share import build_share_dialog
from components.service.handlers import Service
from components.service.lab_registry import ViewRequest
from components.views.initial_state import build_initial_state
from components.views.query import parse_view_with_defaults

_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")


class _Location(TypedDict):
    lab: str
    query: str
    navigation_id: int


class _CallbackRequest(TypedDict):
    lab: str
    query: str
    dataset_json: str | None
    base_url: str


def _convert_request(request: _CallbackRequest) -> ViewRequest:
    return ViewRequest(request["lab"], request["query"], request["dataset_json"])


def register_callbacks(app: Dash, service: Service, build_hash: str) -> None:
    registry, url_prefix = service.registry, app.config.requests_pathname_prefix
    app.clientside_callback(
        ClientsideFunction(NAMESPACE, "getLocation"),
        Output("location", "data"),
        Input("page", "id"),
    )

    @app.callback(Output("page", "children"), Input("location", "data"))
    def render_page(location: _Location) -> Component:
        lab = registry.labs.get(location["lab"], registry.home)
        view, notices = parse_view_with_defaults(lab, location["query"])
        navigation_id = location["navigation_id"]
        state = build_initial_state(
            view, notices=notices, navigation_id=navigation_id, build_hash=build_hash
        )
        if lab is registry.home:
            class_name, labs = "home", list(registry.labs.values())
            children = build_home_page(
                view, state, labs=labs, url_prefix=url_prefix, lan_url=service.lan_url
            )
        else:
            class_name, children = "lab", build_lab_page(view, state)
        # A new key makes React rebuild the elements, as the page's JavaScript expects.
        return UncontrolledElement("div", children, key=navigation_id, className=class_name)

    @app.callback(
        Output("share-body", "children"),
        Output("share", "is_open"),
        Input("share-request", "data"),
        prevent_initial_call=True,
    )
    def open_share_dialog(request: _CallbackRequest) -> tuple[list[Component], bool]:
        base_url = request["base_url"]
        is_loopback = urlsplit(base_url).hostname in _LOOPBACK_HOSTS
        if is_loopback and service.lan_url:
            base_url, is_loopback = service.lan_url, False
        with registry.resolve_view(_convert_request(request)) as view:
            return build_share_dialog(view, base_url, is_reachable=not is_loopback), True

    @app.callback(
        Output("results", "children"),
        Output("results-page", "max_value"),
        Output("results-page", "active_page"),
        Input("results-request", "data"),
        Input("results-page", "active_page"),
    )
    def render_results(
        request: _CallbackRequest | None, page_number: int | None
    ) -> tuple[Component, int, int]:
        if not request:
            raise PreventUpdate
        with registry.resolve_view(_convert_request(request)) as view:
            return build_results_page(view, page_number or 1)
