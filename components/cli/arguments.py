"""The command line's grammar."""

import argparse
from pathlib import Path
from typing import NoReturn

from components import __version__, labs
from components.core.errors import InputError

_DESCRIPTION = (
    "The bias-variance trade-off, as something you can see and handle. "
    "With no command, serves the labs."
)


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def build_parser() -> argparse.ArgumentParser:
    """The parsed arguments have `command`, and that command's own `parser`."""
    parser = _ArgumentParser(prog="bias-variance", description=_DESCRIPTION)
    parser.add_argument("--version", action="version", version=f"bias-variance {__version__}")
    parser.add_argument(
        "--host", help="the address to listen on (default: 127.0.0.1, this machine only)"
    )
    parser.add_argument("--port", type=int, help="the port (default: 8050, or the next free one)")
    parser.add_argument(
        "--share", action="store_true", help="serve the local network too, and show a QR code"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _add_lab_argument(parser, "lab_files")
    parser.set_defaults(command_lab_files=[])

    commands = parser.add_subparsers(dest="command")
    values = commands.add_parser("values", help="print a view's numbers as JSON", add_help=False)
    export = commands.add_parser(
        "export", help="write a view, or every guided step, to files", add_help=False
    )
    for command in (values, export):
        _add_view_arguments(command)
    export.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="ends in .png, .svg, .pdf, .html or .csv"
    )
    export.add_argument(
        "--figure", type=int, default=0, metavar="N", help="only this figure, counting from 1"
    )
    export.add_argument(
        "--all", type=Path, metavar="DIR", help="every guided step as PNG, with an index page"
    )
    return parser


def _add_lab_argument(parser: argparse.ArgumentParser, destination: str) -> None:
    parser.add_argument(
        "--lab",
        type=Path,
        action="append",
        default=[],
        dest=destination,
        metavar="FILE",
        help="also load the lab in this Python file, which is run; can be repeated",
    )


def _add_view_arguments(parser: argparse.ArgumentParser) -> None:
    view_help = f"lab?name=value&... or a whole link; the labs are {', '.join(labs.NAMES)}"
    parser.add_argument("view", nargs="?", metavar="VIEW", help=view_help)
    parser.add_argument(
        "-h", "--help", action="store_true", help="show this help; after a lab, list its inputs"
    )
    parser.add_argument(
        "--data", type=Path, metavar="FILE", help="your table: CSV, TSV, .xlsx, .xls or .ods"
    )
    # A command's own values would replace those given before it, so it has another destination.
    _add_lab_argument(parser, "command_lab_files")
    parser.set_defaults(parser=parser)
