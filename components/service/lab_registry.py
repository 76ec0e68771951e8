"""The labs that one site offers, and the view that a request asks for."""

from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass

from components.core.errors import InputError, quote_user_text
from components.core.lab import Lab
from components.data.data_lab import DataLab
from components.data.dataset import Dataset
from components.views.json_encoding import decode_json
from components.views.query import parse_view, split_query
from components.views.view import View

MAX_DATASET_BYTES = 20 * 2**20


@dataclass(frozen=True)
class ViewRequest:
    lab_name: str
    query: str
    """The view's parameters. Those of the route itself start with an underscore."""
    body: bytes | str | None = None
    """The user's dataset as JSON, or for an upload their file."""

    def get_route_param(self, name: str, default: str = "") -> str:
        return split_query(self.query).get(name, default)


@dataclass(frozen=True, kw_only=True)
class LabRegistry:
    labs: Mapping[str, Lab]
    home: Lab
    user_lab_names: Set[str] = frozenset()
    """The labs that were loaded from a user's files."""

    def get_lab(self, name: str) -> Lab:
        lab = self.home if name == self.home.name else self.labs.get(name)
        if lab is None:
            raise InputError(f"{quote_user_text(name)} is not a lab")
        return lab

    @contextmanager
    def resolve_view(self, request: ViewRequest) -> Iterator[View]:
        """Within the block, an error caused by a malformed dataset becomes an InputError.

        Only drawing shows whether its arrays fit together, and an unhandled error would be logged
        with the user's data in it.
        """
        lab = self.get_lab(request.lab_name)
        query_params = split_query(request.query)
        view = parse_view(lab, {k: v for k, v in query_params.items() if not k.startswith("_")})
        if not request.body or not isinstance(lab, DataLab):
            yield view
            return
        if len(request.body) > MAX_DATASET_BYTES:
            raise InputError(f"the data is larger than the limit of {MAX_DATASET_BYTES >> 20} MB")
        try:
            yield view.with_dataset(Dataset.from_json(decode_json(request.body)))
        except InputError:
            raise
        except ValueError, TypeError, LookupError, AttributeError:
            message = "the data that the page sent is damaged; load the file again"
            raise InputError(message) from None
