import contextlib
import io
import json

import pytest
from hypothesis import settings

import app

pytest.register_assert_rewrite("support")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture
def run_values_command(capsys):
    """Returns a section of the command's JSON, by default the readouts."""

    def run_command(view, *arguments, section="readouts"):
        status = app.main(["values", view, *map(str, arguments)])
        captured = capsys.readouterr()
        assert status == 0, captured.err
        return json.loads(captured.out, parse_constant=pytest.fail)[section]

    return run_command


@pytest.fixture(scope="session")
def run_file(tmp_path_factory):
    """Runs `values` on a file's content. Hypothesis cannot use capsys, so this captures."""
    path = tmp_path_factory.mktemp("tables") / "table"

    def run_command(content, view="regression"):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        stdout, stderr = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
            status = app.main(["values", view, "--data", str(path)])
        return status, stdout.getvalue(), stderr.getvalue()

    return run_command
