"""Parses the command line, and runs the command."""

import argparse
import io
import sys
from collections.abc import Mapping, Sequence

from components import labs
from components.cli.arguments import build_parser
from components.cli.values import format_params_help, format_values_json
from components.cli.view_argument import (
    find_lab,
    load_view_argument,
    parse_view_argument,
    print_interpretation,
)
from components.core.errors import InputError
from components.core.lab import Lab
from components.service.lab_files import load_lab_files

_INPUT_ERROR_STATUS = 2
_INTERRUPTED_STATUS = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has ± or μ
    try:
        _run_command(build_parser().parse_args(argv))
    except InputError as error:
        print("error:", " ".join(str(error).splitlines()), file=sys.stderr)
        return _INPUT_ERROR_STATUS
    except KeyboardInterrupt:
        return _INTERRUPTED_STATUS
    return 0


def _run_command(args: argparse.Namespace) -> None:
    lab_files = [*args.lab_files, *args.command_lab_files]
    if args.command is None:
        from components.cli.serve import serve

        serve(
            host=args.host,
            port=args.port,
            is_shared=args.share,
            opens_browser=not args.no_browser,
            lab_files=lab_files,
        )
        return
    user_labs = load_lab_files(lab_files)
    if args.help:
        print(args.parser.format_help())
        if args.view:
            print(format_params_help(find_lab(parse_view_argument(args.view).lab_name, user_labs)))
    elif args.command == "export":
        _run_export(args, user_labs)
    elif args.view is None:
        args.parser.error("a VIEW is needed, such as gain")
    else:
        view = load_view_argument(parse_view_argument(args.view), args.data, user_labs)
        output = format_values_json(view)
        print_interpretation(view)
        print(output)


def _run_export(args: argparse.Namespace, user_labs: Mapping[str, Lab]) -> None:
    from components.cli.export import export_steps, export_view

    if args.all and not (args.view or args.output or args.data or args.figure):
        export_steps([*map(labs.load_lab, labs.NAMES), *user_labs.values()], args.all)
    elif args.view and args.output and not args.all:
        if args.data and args.output.resolve() == args.data.resolve():
            raise InputError("it would overwrite the --data file; choose another name", "-o")
        argument = parse_view_argument(args.view)
        view = load_view_argument(argument, args.data, user_labs)
        export_view(view, args.output, base_url=argument.base_url, figure_number=args.figure)
        print_interpretation(view)
    else:
        args.parser.error("give either VIEW -o FILE, or --all DIR alone")
