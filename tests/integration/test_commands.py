"""The command line."""

import csv
import os
import re
import subprocess
import sys
from urllib.request import urlopen

import pytest
from PIL import Image
from support.paths import ROOT_DIRECTORY
from support.server_process import TIMEOUT_SECONDS, ServerProcess

import app
from components import __version__, labs
from components.cli.export import export_steps


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("values gian", "'gian' is not a lab"),
        ("values gain?gain=abc", "gain: 'abc' is not a number; use a number from"),
        ("values gain?gain=nan", "gain: 'nan' is not a number"),
        ("values gain?gain=1,500", "decimal comma or a thousands comma"),
        ("values gain?gian=1", "did you mean gain?"),
        ("values gain?fbclid=1", "'fbclid' is not an input"),
        ("values gain?prior_var=0", "from 1e-12 to 1e12"),
        ("values navigation?experiments=20001", "0 to 20000"),
        ("values navigation?beacons=" + "1,2;" * 13, "1 to 12 points"),
        ("values navigation?truth=1", "truth: '1' is not two numbers"),
        ("values convolution?samples=513", "1 to 512"),
        ("values groups?method=james_stein", "method: james_stein needs equal"),
        ("values gain --data x.csv", "gain takes no data"),
        ("values groups --data missing.csv", "cannot read 'missing.csv'"),
        ("values", "a VIEW is needed"),
        ("export gain -o x.gif", "must end in .png"),
        ("export gain -o nowhere/x.csv", "cannot write"),
        ("export gain -o x.csv --figure 4", "figures 1 to 3"),
        ("export groups --data x.csv -o x.csv", "would overwrite"),
        ("export gain", "give either"),
        ("--port 70000", "--port: 70000 is out of range"),
        ("--port many", "--port"),
    ],
)
def test_invalid_input_gives_one_line_and_no_file(
    arguments, expected_message, capsys, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert app.main(arguments.split()) == 2
    captured = capsys.readouterr()
    assert expected_message in captured.err and captured.err.count("\n") == 1
    assert not captured.out and not list(tmp_path.iterdir())


def test_full_url_may_have_a_prefix_and_unknown_params(run_values_command):
    link = "https://example.org/course/tradeoff?weight=1e+1&fbclid=abc&embed=1#top"
    assert run_values_command(link) == run_values_command("tradeoff?weight=10")


def test_infinite_and_undefined_values_are_strict_json(run_values_command):
    assert run_values_command("shrinkage?shrinkage=1")["weight"] == "inf"
    assert run_values_command("gain?slope=0")["unbiased_gain"] is None
    assert run_values_command("tradeoff?weight=∞", section="params")["weight"] == "inf"


def run_cli(*arguments, **environment):
    command = [sys.executable, "-X", "importtime", ROOT_DIRECTORY / "app.py", *arguments]
    return subprocess.run(
        command,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=TIMEOUT_SECONDS,
    )


def test_help_and_version_work_on_an_ascii_console():
    assert __version__ in run_cli("--version").stdout
    help_text = run_cli("values", "navigation", "--help", PYTHONIOENCODING="ascii").stdout
    assert all(name in help_text for name in labs.load_lab("navigation").param_specs)


def test_values_does_not_import_the_web_stack():
    assert not re.search(r"\| +(dash|plotly|flask)\b", run_cli("values", "groups").stderr)


def test_missing_chrome_error_says_how_to_install_it(tmp_path):
    result = run_cli(
        "export", "gain", "-o", tmp_path / "x.png", BROWSER_PATH=str(tmp_path / "absent")
    )
    assert (
        result.returncode == 2
        and "kaleido_get_chrome" in result.stderr
        and "Traceback" not in result.stderr
    )


def test_csv_holds_the_plotted_numbers(tmp_path):
    assert app.main(["export", "gain?gain=2", "-o", str(tmp_path / "x.CSV"), "--figure", "1"]) == 0
    with (tmp_path / "x.CSV").open(encoding="utf-8-sig") as file:
        curve = [
            (float(row["x"]), float(row["y"]))
            for row in csv.DictReader(file)
            if row["series"] == "MSE"
        ]
    assert len(curve) > 50
    assert [y for _, y in curve] == pytest.approx([0.36 * (x - 1) ** 2 + 3.84 for x, _ in curve])


def test_pdf_and_svg_are_exported(tmp_path):
    link = "https://example.org/course/navigation?weight=10"
    for extension in "pdf", "svg":
        assert app.main(["export", link, "-o", str(tmp_path / f"x.{extension}")]) == 0
    assert (tmp_path / "x.pdf").read_bytes().startswith(b"%PDF")
    svg_text = (tmp_path / "x.svg").read_text(encoding="utf-8")
    assert link in svg_text and "1.541" in svg_text and "seed=0" in svg_text


def test_every_step_is_exported_with_an_index(tmp_path):
    lab = labs.load_lab("regression")
    export_steps([lab], tmp_path / "steps")
    names = re.findall(
        r'<img src="(.+?)"', (tmp_path / "steps/index.html").read_text(encoding="utf-8")
    )
    assert len(names) == len(lab.steps)
    assert all(Image.open(tmp_path / "steps" / name).width >= 2400 for name in names)


def test_only_share_exposes_the_lan_url():
    with ServerProcess() as private, ServerProcess("--share") as shared:
        assert private.base_url.startswith("http://127.0.0.1:")
        assert (
            b"Join"
            not in urlopen(private.base_url + "_dash-layout", timeout=TIMEOUT_SECONDS).read()
        )
        assert b"Join" in urlopen(shared.base_url + "_dash-layout", timeout=TIMEOUT_SECONDS).read()
        assert "The room can join at http://" in shared.read_line()


def test_serve_uses_next_port_when_default_is_bound():
    with ServerProcess(port=None) as first, ServerProcess(port=None) as second:
        assert 8050 <= first.port < second.port
        assert urlopen(second.base_url + "health", timeout=TIMEOUT_SECONDS).status == 200


def test_sigint_exits_without_traceback():
    with ServerProcess() as server:
        assert urlopen(server.base_url + "health", timeout=TIMEOUT_SECONDS).status == 200
        assert "Traceback" not in server.interrupt()


def test_importing_the_public_api_changes_no_process_setting():
    source = (
        "import os, sys; get_settings = lambda: (dict(os.environ), sys.getswitchinterval()); "
        "before = get_settings(); import bias_variance; "
        "assert before == get_settings() and 'dash' not in sys.modules"
    )
    environment = {k: v for k, v in os.environ.items() if not k.endswith("_THREADS")}
    command = [sys.executable, "-c", source]
    subprocess.run(
        command, cwd=ROOT_DIRECTORY, env=environment, check=True, timeout=TIMEOUT_SECONDS
    )
