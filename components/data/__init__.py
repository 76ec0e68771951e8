"""Reads a user's file in three stages: bytes to `Cells`, to a `Table`, to a lab's `Dataset`.

Each stage takes explicit options. Where the file leaves more than one plausible value for an
option, the stage raises `AmbiguousInputError` with the choices.
"""
