"""The payload's TypedDicts agree with the JSDoc types, and with what the service really sends."""

import io
import json
import re
from types import NoneType, UnionType
from typing import (
    Any,
    NotRequired,
    TypeAliasType,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import pytest
from support.paths import ROOT_DIRECTORY

from components import labs
from components.core.scene import Figure
from components.service.handlers import Service
from components.service.lab_files import build_registry
from components.service.lab_registry import ViewRequest
from components.views import payload_types
from components.views.initial_state import build_initial_state
from components.views.json_encoding import encode_json
from components.views.view import View

JSDOC_PATH = ROOT_DIRECTORY / "assets/js/state/payload-types.js"
PRIMITIVES = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Any: "any",
}
DECLARED_TYPES = {
    name: value
    for name, value in vars(payload_types).items()
    if is_typeddict(value) or isinstance(value, TypeAliasType)
}


def convert_to_jsdoc(annotation):
    if annotation in PRIMITIVES:
        return PRIMITIVES[annotation]
    origin, arguments = get_origin(annotation), [convert_to_jsdoc(a) for a in get_args(annotation)]
    if origin is list:
        return f"({arguments[0]})[]" if "|" in arguments[0] else f"{arguments[0]}[]"
    if origin is dict:
        return f"Record<{', '.join(arguments)}>"
    return " | ".join(arguments) if origin is UnionType else annotation.__name__


def format_typedef(name, declared_type):
    if isinstance(declared_type, TypeAliasType):
        return f"/** @typedef {{{convert_to_jsdoc(declared_type.__value__)}}} {name} */"
    lines = [f"@typedef {{object}} {name}"]
    for key, annotation in get_type_hints(declared_type, include_extras=True).items():
        if get_origin(annotation) is NotRequired:
            key, annotation = f"[{key}]", get_args(annotation)[0]
        lines.append(f"@property {{{convert_to_jsdoc(annotation)}}} {key}")
    return "/**\n" + "".join(f" * {line}\n" for line in lines) + " */"


def test_jsdoc_declares_the_same_types():
    assert DECLARED_TYPES["Figure"] is Figure
    actual = re.findall(r"/\*\*.*?\*/", JSDOC_PATH.read_text(encoding="utf-8"), re.DOTALL)
    assert sorted(actual) == sorted(format_typedef(*item) for item in DECLARED_TYPES.items())


def is_instance(value, annotation):
    if isinstance(annotation, TypeAliasType):
        return is_instance(value, annotation.__value__)
    if is_typeddict(annotation):
        hints = get_type_hints(annotation)
        return (
            isinstance(value, dict)
            and annotation.__required_keys__ <= value.keys() <= hints.keys()
            and all(is_instance(entry, hints[key]) for key, entry in value.items())
        )
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is UnionType:
        return any(is_instance(value, argument) for argument in arguments)
    if origin in (list, dict):
        entries = value.values() if isinstance(value, dict) else value
        return isinstance(value, origin) and all(is_instance(e, arguments[-1]) for e in entries)
    return annotation is Any or isinstance(
        value, int | float if annotation is float else annotation
    )


@pytest.mark.parametrize("name", labs.NAMES)
def test_initial_state_has_its_declared_type(name):
    view = View.from_step(labs.load_lab(name))
    state = json.loads(
        encode_json(build_initial_state(view, notices=[], navigation_id=1, build_hash=""))
    )
    assert is_instance(state, payload_types.InitialState)
    assert not is_instance(state | {"notices": [1]}, payload_types.InitialState)


def test_service_responses_have_their_declared_types():
    service = Service(registry=build_registry(), build_standalone_html=lambda view, url: "")
    request = ViewRequest("tradeoff", "_param=weight&_values=1|2")
    upload_header = b'{"name": "a.csv", "query": ""}\n'
    responses = [
        (service.handle_scene(request), payload_types.ViewPayload),
        (service.handle_scene(ViewRequest("gain", "gain=x")), payload_types.ErrorResponse),
        (service.handle_prefetch(request), payload_types.PrefetchBatch),
        *(
            (service.handle_export(request, e), payload_types.ExportResponse)
            for e in ("png", "csv")
        ),
        *(
            (
                service.handle_upload("regression", io.BytesIO(upload_header + content)),
                payload_types.UploadResponse,
            )
            for content in (b"a,b\n1,2\n2,5\n4,7\n8,\n", b"a,b\n1,x\n2,5\n4,7\n", b"")
        ),
    ]
    for response, declared_type in responses:
        assert is_instance(json.loads(response.body), declared_type), declared_type
