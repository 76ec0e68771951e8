"""The default command: serves the application with waitress."""

import errno
import logging
import socket
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from waitress.server import create_server

from components.core.errors import InputError
from components.server.application import create_app
from components.server.hooks import MAX_REQUEST_BYTES
from components.server.process_settings import configure_server_process

DEFAULT_PORT = 8050
_PORT_SEARCH_COUNT = 100
_WILDCARD_ADDRESSES = ("0.0.0.0", "::")


def serve(
    *,
    host: str | None,
    port: int | None,
    is_shared: bool,
    opens_browser: bool,
    lab_files: Sequence[Path],
) -> None:
    listener = _open_listener(host or ("0.0.0.0" if is_shared else "127.0.0.1"), port)
    bound_host, bound_port = listener.getsockname()[:2]
    is_wildcard = bound_host in _WILDCARD_ADDRESSES
    url = _format_url("127.0.0.1" if is_wildcard else bound_host, bound_port)
    lan_url = None
    if is_shared:
        lan_url = _format_url(_get_lan_ip(), bound_port) if is_wildcard else url
    app = create_app(lab_files=lab_files, lan_url=lan_url)
    configure_server_process()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app.server,
        sockets=[listener],
        threads=24,
        connection_limit=_raise_connection_limit(),
        asyncore_use_poll=True,
        channel_timeout=60,
        max_request_body_size=MAX_REQUEST_BYTES,
        # Above these sizes waitress would spool a user's data to disk.
        inbuf_overflow=2 * MAX_REQUEST_BYTES,
        outbuf_overflow=2**31 - 1,
    )
    print(f"bias-variance is at {url} (Ctrl-C stops it)", flush=True)
    if lan_url:
        print(f"The room can join at {lan_url}", flush=True)
    if opens_browser:
        webbrowser.open(url)
    server.run()


def _format_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _open_listener(host: str, port: int | None) -> socket.socket:
    """If `port` is None, uses the first free one from DEFAULT_PORT up."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    candidates = range(DEFAULT_PORT, DEFAULT_PORT + _PORT_SEARCH_COUNT) if port is None else [port]
    for candidate in candidates:
        try:
            return socket.create_server((host, candidate), family=family, backlog=1024)
        except OverflowError:
            raise InputError(f"{port} is out of range; use 0 to 65535", "--port") from None
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                message = f"cannot listen on {host!r}; use an address of this machine"
                raise InputError(message, "--host") from None
    raise InputError(f"{port or DEFAULT_PORT} is in use or not allowed; choose another", "--port")


def _get_lan_ip() -> str:
    """The source address of the default route. Connecting a UDP socket sends no packet."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp_socket:
        try:
            udp_socket.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(udp_socket.getsockname()[0])


def _raise_connection_limit() -> int:
    """Raises the limit on open files as far as allowed, and returns how many connections fit."""
    try:
        import resource
    except ImportError:
        return 500  # Windows' select() takes 512 sockets
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    target = 4096 if hard_limit == resource.RLIM_INFINITY else min(hard_limit, 4096)
    file_limit = max(soft_limit, target)
    resource.setrlimit(resource.RLIMIT_NOFILE, (file_limit, hard_limit))
    return min(file_limit - 64, 3000)
