"""`--lab FILE`, with the lab that the manual describes."""

import pytest
from support.markdown_blocks import write_example_lab

import app
from components.server.application import create_app


@pytest.fixture
def lab_path(tmp_path):
    return write_example_lab(tmp_path)


def edit_file(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_values_accepts_the_option_before_or_after_the_command(
    lab_path, run_values_command, capsys
):
    readouts = run_values_command("coin?pull=0.5&heads=0.9", "--lab", lab_path)
    assert readouts["mse"] == pytest.approx((0.5 * 0.4) ** 2 + 0.25 * 0.09 / 10)
    assert app.main(["--lab", str(lab_path), "values", "coin", "--help"]) == 0
    assert "Probability of heads" in capsys.readouterr().out


def test_lesson_saved_by_windows_notepad_is_read(lab_path, tmp_path):
    lesson_path, output_path = lab_path.with_suffix(".md"), tmp_path / "coin.html"
    lesson_path.write_text(lesson_path.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert app.main(["export", "coin", "--lab", str(lab_path), "-o", str(output_path)]) == 0
    assert "<h1>Is this coin fair?</h1>" in output_path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("suffix", "old", "new", "expected_message"),
    [
        (".py", "LAB = ", "OTHER = ", "it must define LAB"),
        (".py", "def draw(", "def draw((", "SyntaxError"),
        (
            ".py",
            "    return bv.Scene(",
            "    1 / 0\n    return bv.Scene(",
            "line 30: ZeroDivisionError",
        ),
        (".py", '("pull", "heads")', '("pul", "heads")', "controls has 'pul'"),
        (".py", "readouts={}", 'readouts={"absent": "Absent"}', "'absent'"),
        (".py", '{"pull": 0}', '{"pul": 0}', "'pul'"),
        (".md", "{{mse}}", "{{msr}}", "{{msr}} in the step none"),
        (".md", "### none: No pull\n", "", "no heading `### none: Title`"),
    ],
)
def test_invalid_lab_gives_one_line_with_the_cause(
    lab_path, capsys, suffix, old, new, expected_message
):
    edit_file(lab_path.with_suffix(suffix), old, new)
    assert app.main(["values", "coin", "--lab", str(lab_path)]) == 2
    error = capsys.readouterr().err
    assert expected_message in error and "coin.py" in error and error.count("\n") == 1


@pytest.mark.parametrize(
    ("file_name", "expected_message"),
    [
        ("gain.py", "the name gain is in use"),
        ("my coin.py", "its name must be"),
        ("other.py", "cannot read 'other.md'"),
    ],
)
def test_unusable_file_name_is_rejected(lab_path, capsys, file_name, expected_message):
    path = lab_path.rename(lab_path.with_name(file_name))
    assert app.main(["values", "gain", "--lab", str(path)]) == 2
    assert expected_message in capsys.readouterr().err


def test_edited_lab_is_never_served_from_a_cache(lab_path):
    def get_build_hash(client):
        return client.get("/coin").text.partition('data-build-hash="')[2].partition('"')[0]

    client = create_app(lab_files=[lab_path]).server.test_client()
    build_hash = get_build_hash(client)
    response = client.get(f"/_api/{build_hash}/scene/coin")
    assert response.json["link"] == "coin" and response.headers["Cache-Control"] == "no-store"
    edit_file(lab_path.with_suffix(".md"), "Ten tosses", "A few tosses")
    assert get_build_hash(create_app(lab_files=[lab_path]).server.test_client()) != build_hash
