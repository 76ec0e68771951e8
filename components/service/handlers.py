"""The four requests that the page's JavaScript makes: scene, prefetch, upload and export.

Invalid input is an ordinary response, `{"error": message}`, because the page expects and shows it.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import BinaryIO

from components.core.errors import InputError, quote_user_text
from components.core.params import Number, parse_param
from components.core.scene import MAX_FIGURE_COUNT
from components.data.questions import get_question
from components.export.composite_figure import build_composite_figure
from components.export.csv_export import build_csv
from components.export.formats import MEDIA_TYPES, build_file_name, check_figure_number
from components.service.lab_registry import LabRegistry, ViewRequest
from components.service.upload import load_file
from components.views.json_encoding import decode_json, encode_json
from components.views.payload import build_payload
from components.views.payload_diff import diff_payloads
from components.views.payload_types import ErrorResponse, ExportResponse, PrefetchBatch
from components.views.view import View

MAX_PREFETCH_VALUES = 16
PREFETCH_BUDGET_SECONDS = 0.15
"""After this long, a batch is returned with the payloads that it has."""
_MAX_UPLOAD_HEADER_BYTES = 200_000
_MAX_FILE_NAME_LENGTH = 120
_MAX_BASE_URL_LENGTH = 200
_FIGURE_NUMBER_SPEC = Number("figure", limits=(0, MAX_FIGURE_COUNT), is_integer=True)


@dataclass(frozen=True)
class JsonResponse:
    body: bytes
    is_cacheable: bool = False
    """Whether the same request always gives this body, and it holds no user's data."""


DECLINED_PREFETCH = JsonResponse(encode_json(PrefetchBatch(base=None, diffs=[])))


def make_error_response(error: InputError) -> JsonResponse:
    return JsonResponse(encode_json(ErrorResponse(error=get_question(error).format_sentence())))


def _report_input_errors[**P](handler: Callable[P, JsonResponse]) -> Callable[P, JsonResponse]:
    @wraps(handler)
    def handle(*args: P.args, **kwargs: P.kwargs) -> JsonResponse:
        try:
            return handler(*args, **kwargs)
        except InputError as error:
            return make_error_response(error)

    return handle


@dataclass(frozen=True, kw_only=True)
class Service:
    registry: LabRegistry
    build_standalone_html: Callable[[View, str], str]
    """From a view and a base URL. It needs the page's markup, so it is passed in from above."""
    lan_url: str | None = None
    """Where the local network can reach this site, if it is shared."""

    @_report_input_errors
    def handle_scene(self, request: ViewRequest) -> JsonResponse:
        with self.registry.resolve_view(request) as view:
            return JsonResponse(encode_json(build_payload(view)), self._is_cacheable(request))

    @_report_input_errors
    def handle_prefetch(
        self, request: ViewRequest, yield_to_other_requests: Callable[[], None] = lambda: None
    ) -> JsonResponse:
        """Payloads at the `_values`, separated by `|`, of the parameter `_param`."""
        name = request.get_route_param("_param")
        first_text, *other_texts = request.get_route_param("_values").split("|")[
            :MAX_PREFETCH_VALUES
        ]
        deadline = time.monotonic() + PREFETCH_BUDGET_SECONDS
        with self.registry.resolve_view(request) as view:
            if name not in view.lab.param_specs:
                raise InputError(f"{quote_user_text(name)} is not an input", "_param")
            base, diffs = build_payload(view.with_setting(name, first_text)), []
            for text in other_texts:
                if time.monotonic() > deadline:
                    break
                yield_to_other_requests()
                diffs.append(diff_payloads(base, build_payload(view.with_setting(name, text))))
        is_complete = len(diffs) == len(other_texts)
        body = encode_json(PrefetchBatch(base=base, diffs=diffs))
        return JsonResponse(body, is_complete and self._is_cacheable(request))

    @_report_input_errors
    def handle_upload(self, lab_name: str, body: BinaryIO) -> JsonResponse:
        """`body` is a line of JSON with `name` and `query`, then the file.

        The query is in the body because it holds column names, which must stay out of logs.
        """
        try:
            header = decode_json(body.readline(_MAX_UPLOAD_HEADER_BYTES))
        except ValueError:
            header = None
        match header:
            case {"name": str(file_name), "query": str(query)}:
                with self.registry.resolve_view(ViewRequest(lab_name, query)) as view:
                    response = load_file(view, body.read(), file_name[:_MAX_FILE_NAME_LENGTH])
                return JsonResponse(encode_json(response))
        raise InputError("the upload must start with a line of JSON that has name and query")

    @_report_input_errors
    def handle_export(self, request: ViewRequest, file_extension: str) -> JsonResponse:
        """Figure `_figure` of the view. For an image, the browser renders the returned figure."""
        base_url = self.lan_url or request.get_route_param("_base_url")[:_MAX_BASE_URL_LENGTH]
        figure_text = request.get_route_param("_figure", "0")
        figure_number = int(parse_param("figure", _FIGURE_NUMBER_SPEC, figure_text) or 0)
        with self.registry.resolve_view(request) as view:
            check_figure_number(view, figure_number, "figure")
            response = ExportResponse(
                file_name=build_file_name(view, figure_number, file_extension),
                media_type=MEDIA_TYPES[file_extension],
            )
            if file_extension == "csv":
                response["text"] = build_csv(view, figure_number)
            elif file_extension == "html":
                response["text"] = self.build_standalone_html(view, base_url)
            else:
                composite = build_composite_figure(view, base_url, figure_number)
                response["figure"], response["scale"] = composite.figure, composite.png_scale
            return JsonResponse(encode_json(response))

    def _is_cacheable(self, request: ViewRequest) -> bool:
        # A user's lab can depend on files that the build hash does not cover.
        return not request.body and request.lab_name not in self.registry.user_lab_names
