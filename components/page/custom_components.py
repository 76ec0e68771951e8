"""Two small Dash components. assets/js/ui/dash-bridge.js has their React halves."""

from collections.abc import Sequence

from dash.development.base_component import Component

from components.views.json_encoding import encode_json
from components.views.lesson import render_markdown
from components.views.payload_types import InitialState

NAMESPACE = "biasVariance"
type Children = str | Component | Sequence[str | Component] | None


class _CustomComponent(Component):
    _namespace = NAMESPACE
    _children_props: list[str] = []  # noqa: RUF012 (Dash declares these as instance attributes)
    _base_nodes: list[str] = ["children"]  # noqa: RUF012

    def __init__(self, **props: object) -> None:
        self._prop_names = self.available_properties = list(props)
        self._valid_wildcard_attributes = self.available_wildcard_properties = []
        super().__init__()
        # Given the props, Dash would search the disk for the namespace's package once for each.
        vars(self).update(props)


class PageInitialiser(_CustomComponent):
    """Starts the page's JavaScript with this state, once React has mounted the page."""

    _type = "PageInitialiser"

    def __init__(self, state: InitialState) -> None:
        super().__init__(stateJson=encode_json(state).decode())


class UncontrolledElement(_CustomComponent):
    """An HTML element that Dash creates and never updates.

    Dash's own inputs hold their value in React, and updating one in every frame of a drag halves
    the frame rate. These hold it only in the DOM.
    """

    _type = "UncontrolledElement"

    def __init__(self, tag: str, children: Children = None, **attributes: object) -> None:
        """`aria_label` becomes `aria-label`. Other names are React's, such as `className`."""
        react_attributes = {
            name.replace("_", "-"): value for name, value in attributes.items() if value is not None
        }
        super().__init__(children=children, tag=tag, attributes=react_attributes)


def build_markdown_block(markdown: str, class_name: str = "") -> UncontrolledElement:
    inner_html = {"__html": render_markdown(markdown)}
    return UncontrolledElement("div", className=class_name, dangerouslySetInnerHTML=inner_html)


def build_button(
    label: str, action: str, class_name: str = "button-secondary", **attributes: object
) -> UncontrolledElement:
    """A click runs the action of this name, which a module registers in assets/js/ui/actions.js."""
    return UncontrolledElement(
        "button", label, type="button", className=class_name, data_action=action, **attributes
    )


def build_route_link(children: Children, url: str, **attributes: object) -> UncontrolledElement:
    """A link that assets/js/ui/router.js follows without reloading the page."""
    return UncontrolledElement("a", children, href=url, data_route="", **attributes)
