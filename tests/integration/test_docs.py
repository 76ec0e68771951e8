"""The manual's examples run, and its statements hold."""

import re
import shlex

import pytest
from support.markdown_blocks import find_code_blocks, read_doc, write_example_lab
from support.paths import ROOT_DIRECTORY

import app
import bias_variance
from components import labs
from components.core.formatting import format_number
from components.data.options import ColumnName, ColumnNames, FileOption
from components.plotting.marks import Plot

PAGE_PATHS = [ROOT_DIRECTORY / "README.md", *sorted((ROOT_DIRECTORY / "docs").glob("*.md"))]
COMMANDS = [
    line
    for path in PAGE_PATHS
    for block in find_code_blocks(path.read_text(encoding="utf-8"), "sh")
    for line in block.splitlines()
]


@pytest.mark.parametrize(
    "code", find_code_blocks(read_doc("python.md"), "python"), ids=lambda code: code[:40]
)
def test_python_example_runs(code):
    namespace = {}
    exec(code, namespace)
    assert namespace.keys() & {"risk", "ridge", "posterior"}


@pytest.mark.parametrize("command", COMMANDS)
def test_command_example_runs(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = find_code_blocks(read_doc("data.md"), "csv")[0]
    (tmp_path / "clinics.csv").write_text(table, encoding="utf-8")
    write_example_lab(tmp_path)
    assert app.main(shlex.split(command)[2:]) == 0


def test_exercise_answers_match_the_readouts(run_values_command):
    answers = re.findall(r"\[`(\w+)` is ([\d.]+)\]\((.+?)\)", read_doc("teaching.md"))
    assert len(answers) >= 10
    for readout, expected, link in answers:
        assert format_number(run_values_command(link)[readout]) == expected, link


@pytest.mark.parametrize("path", PAGE_PATHS, ids=lambda path: path.name)
def test_links_resolve(path, run_values_command):
    for link in re.findall(r"\]\(([^)\s]+)\)", path.read_text(encoding="utf-8")):
        if link.startswith("http"):
            assert run_values_command(link), link
        else:
            assert (path.parent / link.partition("#")[0]).exists(), link


@pytest.mark.parametrize("name", labs.NAMES)
def test_lab_params_and_steps_are_documented(name):
    lab = labs.load_lab(name)
    section = read_doc("labs.md").partition(f"## `{name}`")[2].partition("\n## ")[0]
    for param, spec in lab.param_specs.items():
        if isinstance(spec, FileOption) and not isinstance(spec, ColumnName | ColumnNames):
            assert f"\n| `{param}` |" in read_doc("data.md")
            continue
        default = f"`{lab.default_settings[param]}`" if lab.default_settings[param] else "automatic"
        assert f"| `{param}` | {spec.label} | {default} | {spec.constraint_text} |" in section
    assert all(f"`{step.name}`" in section for step in lab.steps)


def test_lab_guide_lists_the_whole_public_api():
    documented_names = set(re.findall(r"`(\w+)", read_doc("add-a-lab.md")))
    plot_methods = {name for name in vars(Plot) if name.startswith("add_")}
    assert {*bias_variance.__all__, *plot_methods} - {"__version__"} <= documented_names
