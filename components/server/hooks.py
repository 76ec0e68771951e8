"""Flask hooks for every request: the size limit, security headers and error responses."""

from html import escape

from dash import Dash
from flask import Response, abort, request
from werkzeug.exceptions import HTTPException

from components.core.errors import InputError
from components.data.limits import MAX_FILE_BYTES
from components.service.lab_registry import LabRegistry
from components.views.payload_types import ErrorResponse

MAX_REQUEST_BYTES = MAX_FILE_BYTES + 2**18


def register_security_hooks(app: Dash, registry: LabRegistry) -> None:
    server, route_prefix = app.server, app.config.routes_pathname_prefix
    server.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    content_security_policy = (
        f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
        "style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'"
    )

    @server.before_request
    def reject_unknown_page() -> None:
        """Dash's catch-all route would answer any path with the page."""
        is_page = request.url_rule and request.url_rule.rule == f"{route_prefix}<path:path>"
        lab_name = request.path.removeprefix(route_prefix).removesuffix("/")
        if is_page and lab_name not in (*registry.labs, registry.home.name):
            abort(404)

    @server.after_request
    def add_security_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = content_security_policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def register_error_handlers(app: Dash, registry: LabRegistry) -> None:
    server, url_prefix = app.server, app.config.requests_pathname_prefix

    @server.errorhandler(404)
    def handle_not_found(_: HTTPException) -> tuple[str, int]:
        links = "".join(
            f'<li><a href="{escape(url_prefix + name)}">{escape(lab.short_title)}</a></li>'
            for name, lab in registry.labs.items()
        )
        return (
            '<!DOCTYPE html><html lang="en"><title>Not found</title><h1>There is no such '
            f"page</h1><p>The labs are:</p><ul>{links}</ul></html>",
            404,
        )

    @server.errorhandler(413)
    def handle_request_too_large(_: HTTPException) -> tuple[ErrorResponse, int]:
        message = f"the request is larger than the limit of {MAX_FILE_BYTES >> 20} MB."
        return ErrorResponse(error=message), 413

    @server.errorhandler(InputError)
    def handle_input_error(error: InputError) -> tuple[ErrorResponse, int]:
        return ErrorResponse(error=f"{error}."), 400
