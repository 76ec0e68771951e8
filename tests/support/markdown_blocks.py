"""Reads the manual's pages and their code blocks."""

import re

from support.paths import ROOT_DIRECTORY


def read_doc(name):
    return (ROOT_DIRECTORY / "docs" / name).read_text(encoding="utf-8")


def find_code_blocks(markdown, language):
    pattern = rf"^(`{{3,}}){language}\n(.*?)^\1$"
    return [body for _, body in re.findall(pattern, markdown, re.MULTILINE | re.DOTALL)]


def write_example_lab(directory):
    """Saves the manual's coin lab, and returns the path of its Python file."""
    guide = read_doc("add-a-lab.md")
    for extension, language in (("md", "markdown"), ("py", "python")):
        path = directory / f"coin.{extension}"
        path.write_text(find_code_blocks(guide, language)[0], encoding="utf-8")
    return path
