"""A file's interpretation, and questions about it, for assets/js/ui/data-view.js."""

from components.data.interpretation import Interpretation, TablePreview
from components.data.questions import Question
from components.views.payload_types import (
    AnswerPayload,
    InterpretationPayload,
    PreviewPayload,
    QuestionPayload,
)


def build_question_payload(question: Question) -> QuestionPayload:
    return QuestionPayload(
        message=question.format_sentence(),
        answers=[
            AnswerPayload(label=answer.label, settings=dict(answer.settings))
            for answer in question.answers
        ],
    )


def build_preview_payload(preview: TablePreview) -> PreviewPayload:
    return PreviewPayload(
        column_names=list(preview.column_names),
        rows=[list(row) for row in preview.rows],
        sheet_names=list(preview.sheet_names),
    )


def build_interpretation_payload(interpretation: Interpretation) -> InterpretationPayload:
    return InterpretationPayload(
        source=interpretation.source,
        sheet=interpretation.sheet,
        row_counts=interpretation.format_row_counts(),
        roles={role: list(names) for role, names in interpretation.roles.items()},
        model=interpretation.model,
        unused=interpretation.format_unused(),
        notes=[build_question_payload(note) for note in interpretation.notes],
        preview=build_preview_payload(interpretation.preview),
    )
