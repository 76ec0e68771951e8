"""`export`: one view to one file, or every guided step to a directory.

Each format's modules are imported when they are needed, because CSV needs none of the slow ones.
"""

from collections.abc import Sequence
from pathlib import Path

from components.cli.view_argument import LOCAL_BASE_URL
from components.core.errors import InputError, quote_user_text
from components.core.lab import Lab
from components.export.csv_export import build_csv
from components.export.formats import MEDIA_TYPES, check_figure_number
from components.views.view import View


def export_view(view: View, output_path: Path, *, base_url: str, figure_number: int) -> None:
    file_extension = output_path.suffix.lower().removeprefix(".")
    if file_extension not in MEDIA_TYPES:
        message = f"{quote_user_text(output_path.name)} must end in .png, .svg, .pdf, .html or .csv"
        raise InputError(message, "-o")
    check_figure_number(view, figure_number, "--figure")
    if file_extension == "csv":
        _write_atomically(output_path, build_csv(view, figure_number).encode())
    elif file_extension == "html":
        from components.page.standalone_html import build_standalone_html

        _write_atomically(output_path, build_standalone_html(view, base_url).encode())
    else:
        from components.export.composite_figure import build_composite_figure
        from components.export.images import render_images

        composite = build_composite_figure(view, base_url, figure_number)
        render_images(
            [composite], file_extension, lambda image: _write_atomically(output_path, image)
        )


def export_steps(labs: Sequence[Lab], output_directory: Path) -> None:
    from tqdm import tqdm

    from components.export.composite_figure import build_composite_figure
    from components.export.images import render_images
    from components.export.step_index import build_step_index

    try:
        output_directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = f"cannot create {quote_user_text(str(output_directory))}: {error.strerror}"
        raise InputError(message, "--all") from None
    views_by_file_name = {
        f"{lab.name}-{number:02}-{step.name}.png": View.from_step(lab, step)
        for lab in labs
        for number, step in enumerate(lab.steps, start=1)
    }
    paths = (output_directory / file_name for file_name in views_by_file_name)
    composites = (
        build_composite_figure(view, LOCAL_BASE_URL)
        for view in tqdm(views_by_file_name.values(), unit="step")
    )
    render_images(composites, "png", lambda image: _write_atomically(next(paths), image))
    _write_atomically(
        output_directory / "index.html", build_step_index(views_by_file_name).encode()
    )


def _write_atomically(path: Path, content: bytes) -> None:
    temporary_path = path.with_name(path.name + ".part")
    try:
        try:
            temporary_path.write_bytes(content)
            temporary_path.replace(path)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        message = f"cannot write {quote_user_text(str(path))}: {error.strerror}"
        raise InputError(message, "-o") from None
