"""Serves the page's scripts and styles under the build hash, and compresses responses."""

import threading

from cachetools import LRUCache
from flask import Blueprint, Flask, Request, Response, abort
from flask_compress import Compress

from components.core.caching import MEGABYTE
from components.page import assets

IMMUTABLE_CACHE_CONTROL = "public, max-age=31536000, immutable"
_MAX_COMPRESSED_CACHE_BYTES = 32 * MEGABYTE


def create_static_blueprint(build_hash: str) -> Blueprint:
    """Mount it under a URL prefix that has the variable `<requested_hash>`."""
    blueprint = Blueprint("static_files", __name__)

    @blueprint.get("/<path:name>")
    def get_static_file(requested_hash: str, name: str) -> Response:
        asset = assets.find_asset(name)
        if asset is None or requested_hash != build_hash:
            abort(404)
        headers = {"Cache-Control": IMMUTABLE_CACHE_CONTROL}
        return Response(asset.content, mimetype=asset.media_type, headers=headers)

    return blueprint


class _CompressedAssetCache:
    """A Flask-Compress cache backend. Its keys are `algorithm;path`."""

    def __init__(self) -> None:
        self._entries = LRUCache[str, bytes](_MAX_COMPRESSED_CACHE_BYTES, getsizeof=len)
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with self._lock:
            return self._entries.get(key)

    def set(self, key: str, value: bytes) -> None:
        if not key.endswith(";"):
            with self._lock:
                self._entries[key] = value


def _get_cache_key(request: Request) -> str:
    """Empty for anything but a static file, so that no other response is stored."""
    is_static = "/_static/" in request.path or "/_dash-component-suites/" in request.path
    return request.path if is_static else ""


def enable_compression(server: Flask) -> None:
    server.config.update(
        COMPRESS_CACHE_BACKEND=_CompressedAssetCache,
        COMPRESS_CACHE_KEY=_get_cache_key,
        COMPRESS_EVALUATE_CONDITIONAL_REQUEST=False,  # every cacheable response is immutable
        COMPRESS_BR_LEVEL=1,
        COMPRESS_LEVEL=1,
        COMPRESS_ZSTD_LEVEL=1,
    )
    Compress(server)
