"""Reads an uploaded file into what the page holds: a dataset, or a question about the file."""

from dataclasses import replace

from components.core.errors import InputError
from components.data.data_lab import DataLab
from components.data.file_reader import read_table
from components.data.interpretation import TablePreview
from components.data.questions import get_question
from components.views.interpretation_payload import (
    build_interpretation_payload,
    build_preview_payload,
    build_question_payload,
)
from components.views.json_encoding import encode_json
from components.views.payload_types import LoadedDataset, UploadResponse
from components.views.view import View


def load_file(view: View, content: bytes, file_name: str) -> UploadResponse:
    if not isinstance(view.lab, DataLab):
        raise InputError(f"{view.lab.name} takes no data")
    table = None
    try:
        table = read_table(content, file_name, view.params)
        dataset = view.lab.build_dataset(table, view.params)
        # The page must not replace its data with data that cannot be drawn.
        view.with_dataset(dataset).draw_scene()
    except InputError as error:
        return UploadResponse(
            dataset=None,
            question=build_question_payload(get_question(error)),
            preview=build_preview_payload(TablePreview.from_table(table)) if table else None,
        )
    interpretation = dataset.interpretation
    assert interpretation is not None
    confirmation = interpretation.confirmation
    return UploadResponse(
        dataset=LoadedDataset(
            json=encode_json(replace(dataset, prediction_rows=None).to_json()).decode(),
            export_json=encode_json(dataset.to_json()).decode()
            if dataset.prediction_rows
            else None,
            interpretation=build_interpretation_payload(interpretation),
        ),
        question=build_question_payload(confirmation) if confirmation else None,
        preview=build_preview_payload(interpretation.preview),
    )
