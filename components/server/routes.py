"""Exposes the service over HTTP, and schedules its requests."""

from collections.abc import Callable
from typing import BinaryIO, cast

from flask import Blueprint, Response, request

from components.core.errors import InputError
from components.export.formats import IMAGE_EXTENSIONS
from components.server.scheduler import RequestScheduler
from components.server.static_files import IMMUTABLE_CACHE_CONTROL
from components.service.handlers import (
    DECLINED_PREFETCH,
    JsonResponse,
    Service,
    make_error_response,
)
from components.service.lab_registry import ViewRequest
from components.views.json_encoding import encode_json
from components.views.payload_types import BuildMismatchResponse

_BUSY_MESSAGE = "the server is busy with other large requests; try again in a moment"


def create_api_blueprint(service: Service, build_hash: str) -> Blueprint:
    """Mount it under a URL prefix that has the variable `<build_hash>`."""
    api, scheduler = Blueprint("api", __name__), RequestScheduler()

    def run_bulk_request(handle: Callable[[], JsonResponse]) -> Response:
        with scheduler.acquire_bulk_lock() as is_acquired:
            response = handle() if is_acquired else make_error_response(InputError(_BUSY_MESSAGE))
        return _make_http_response(response)

    @api.before_request
    def check_build_hash() -> Response | None:
        if (request.view_args or {}).pop("build_hash") == build_hash:
            return None
        mismatch = BuildMismatchResponse(build_mismatch=True)
        return _make_http_response(JsonResponse(encode_json(mismatch)))

    @api.route("/scene/<lab_name>", methods=["GET", "POST"])
    def get_scene(lab_name: str) -> Response:
        with scheduler.track_interactive_request():
            return _make_http_response(service.handle_scene(_read_view_request(lab_name)))

    @api.route("/prefetch/<lab_name>", methods=["GET", "POST"])
    def get_prefetch_batch(lab_name: str) -> Response:
        with scheduler.acquire_prefetch_lock() as is_acquired:
            if not is_acquired:
                return _make_http_response(DECLINED_PREFETCH)
            response = service.handle_prefetch(
                _read_view_request(lab_name), scheduler.yield_to_interactive_requests
            )
        return _make_http_response(response)

    @api.post("/upload/<lab_name>")
    def upload_file(lab_name: str) -> Response:
        return run_bulk_request(
            lambda: service.handle_upload(lab_name, cast(BinaryIO, request.stream))
        )

    @api.route("/export/<lab_name>.<any(png, svg, csv, html):extension>", methods=["GET", "POST"])
    def export_view(lab_name: str, extension: str) -> Response:
        view_request = _read_view_request(lab_name)
        if extension in IMAGE_EXTENSIONS:  # only a layout; the browser renders it
            return _make_http_response(service.handle_export(view_request, extension))
        return run_bulk_request(lambda: service.handle_export(view_request, extension))

    return api


def _read_view_request(lab_name: str) -> ViewRequest:
    return ViewRequest(lab_name, request.query_string.decode(errors="replace"), request.get_data())


def _make_http_response(response: JsonResponse) -> Response:
    is_cacheable = response.is_cacheable and request.method == "GET"
    cache_control = IMMUTABLE_CACHE_CONTROL if is_cacheable else "no-store"
    return Response(
        response.body, mimetype="application/json", headers={"Cache-Control": cache_control}
    )
