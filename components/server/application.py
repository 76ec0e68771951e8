"""The application factory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dash import Dash

from components.page import assets
from components.page.app_layout import build_app_layout, build_index_template
from components.page.standalone_html import build_standalone_html
from components.server.callbacks import register_callbacks
from components.server.hooks import register_error_handlers, register_security_hooks
from components.server.routes import create_api_blueprint
from components.server.static_files import create_static_blueprint, enable_compression
from components.service.handlers import Service
from components.service.lab_files import build_registry


class _ScriptFilteringDash(Dash):
    def interpolate_index(self, *args: Any, **parts: Any) -> Any:
        """Omits the unused table library, and the polyfills, which slow current browsers."""
        tags = parts["scripts"].split("\n")
        required_tags = [t for t in tags if "/polyfill@" not in t and "/dash_table/" not in t]
        return super().interpolate_index(*args, **parts | {"scripts": "\n".join(required_tags)})


def create_app(*, lab_files: Sequence[Path] = (), lan_url: str | None = None) -> Dash:
    """`lan_url` is where the local network can reach the server, if it is shared."""
    registry = build_registry(lab_files)
    service = Service(
        registry=registry, build_standalone_html=build_standalone_html, lan_url=lan_url
    )
    build_hash = assets.compute_build_hash(
        file for path in lab_files for file in (path, path.with_suffix(".md"))
    )
    app = _ScriptFilteringDash(
        __name__,
        title="bias-variance",
        update_title=None,
        include_assets_files=False,
        suppress_callback_exceptions=True,
        health_endpoint="health",
        enable_mcp=False,
        compress=False,
        add_log_handler=False,
        meta_tags=[{"name": "viewport", "content": "width=device-width, initial-scale=1"}],
    )
    url_prefix, route_prefix = (
        app.config.requests_pathname_prefix,
        app.config.routes_pathname_prefix,
    )
    app.index_string = build_index_template(url_prefix, build_hash)
    app.renderer = "// assets/js/ui/dash-bridge.js calls new DashRenderer() once it has loaded."
    app.layout = build_app_layout(list(registry.labs.values()), url_prefix, lan_url)
    register_callbacks(app, service, build_hash)
    app.server.register_blueprint(
        create_api_blueprint(service, build_hash), url_prefix=f"{route_prefix}_api/<build_hash>"
    )
    app.server.register_blueprint(
        create_static_blueprint(build_hash), url_prefix=f"{route_prefix}_static/<requested_hash>"
    )
    register_security_hooks(app, registry)
    register_error_handlers(app, registry)
    enable_compression(app.server)
    return app
