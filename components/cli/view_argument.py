"""The VIEW and `--data` arguments of `values` and `export`."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from components import labs
from components.core.errors import InputError, quote_user_text
from components.core.lab import Lab
from components.data.data_lab import DataLab
from components.data.limits import MAX_FILE_BYTES
from components.views.query import parse_view, split_query
from components.views.view import View

LOCAL_BASE_URL = "http://127.0.0.1:8050/"


@dataclass(frozen=True, kw_only=True)
class ViewArgument:
    lab_name: str
    query: str
    base_url: str = LOCAL_BASE_URL
    is_full_url: bool = False


def parse_view_argument(text: str) -> ViewArgument:
    try:
        url = urlsplit(text.strip())
    except ValueError:
        message = f"{quote_user_text(text)} is not a view; write lab?name=value&… or a whole link"
        raise InputError(message) from None
    directory, _, lab_name = url.path.rstrip("/").rpartition("/")
    if not url.netloc:
        return ViewArgument(lab_name=lab_name, query=url.query)
    return ViewArgument(
        lab_name=lab_name or labs.HOME_NAME,
        query=url.query,
        base_url=f"{url.scheme}://{url.netloc}{directory}/",
        is_full_url=True,
    )


def find_lab(name: str, user_labs: Mapping[str, Lab]) -> Lab:
    if name in user_labs:
        return user_labs[name]
    if name not in (*labs.NAMES, labs.HOME_NAME):
        names = ", ".join([*labs.NAMES, *user_labs])
        raise InputError(f"{quote_user_text(name)} is not a lab; use one of {names}")
    return labs.load_lab(name)


def load_view_argument(
    argument: ViewArgument, data_path: Path | None, user_labs: Mapping[str, Lab]
) -> View:
    # A link copied from a browser can carry tracking parameters.
    view = parse_view(
        find_lab(argument.lab_name, user_labs),
        split_query(argument.query),
        ignore_unknown=argument.is_full_url,
    )
    return _load_data_file(view, data_path) if data_path else view


def print_interpretation(view: View) -> None:
    """Call this once a command has succeeded, so that a failure stays one line."""
    if view.user_dataset and view.user_dataset.interpretation:
        print(view.user_dataset.interpretation.format_for_command(), file=sys.stderr)


def _load_data_file(view: View, path: Path) -> View:
    # Its libraries take longer to import than a lab takes to draw.
    from components.data.file_reader import read_table

    if not isinstance(view.lab, DataLab):
        raise InputError(f"{view.lab.name} takes no data; groups and regression do", "--data")
    try:
        with path.open("rb") as file:
            table = read_table(file.read(MAX_FILE_BYTES + 1), path.name, view.params)
        return view.with_dataset(view.lab.build_dataset(table, view.params))
    except OSError as error:
        message = f"cannot read {quote_user_text(str(path))}: {error.strerror}"
        raise InputError(message, "--data") from None
    except InputError as error:
        raise InputError(str(error), quote_user_text(path.name)) from None
