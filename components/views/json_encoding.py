"""JSON for the page and for the `values` command."""

import math
from collections.abc import Mapping

import numpy as np
import orjson


def encode_json(value: object) -> bytes:
    """Encodes numpy arrays directly. NaN and infinity become null."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def decode_json(content: bytes | str) -> object:
    return orjson.loads(content)


def convert_to_json_safe(value: object) -> object:
    """Plain Python values, with None for NaN and `"inf"` for infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: convert_to_json_safe(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [convert_to_json_safe(entry) for entry in value]
    if not isinstance(value, float):
        return value
    if math.isnan(value):
        return None
    return str(value) if math.isinf(value) else value + 0.0
