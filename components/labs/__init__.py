"""The built-in labs, in teaching order. Each is one module, with its lesson in a .md beside it."""

from importlib import import_module

from components.core.lab import Lab

NAMES = (
    "gain",
    "tradeoff",
    "navigation",
    "convolution",
    "shrinkage",
    "unbiased",
    "stein",
    "fitting",
    "groups",
    "regression",
)
HOME_NAME = "home"


def load_lab(name: str) -> Lab:
    """Imports only this lab, so that a command starts quickly."""
    lab: Lab = import_module(f"{__name__}.{name}").LAB
    return lab
