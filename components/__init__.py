"""The labs, and the shell that serves and exports them."""

__version__ = "1.1.0"
