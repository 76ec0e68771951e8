"""The JSON that Python sends to the page's JavaScript.

assets/js/state/payload-types.js declares the same types, and a test holds the two together.
"""

from typing import Any, NotRequired, TypedDict

from components.core.scene import Figure, Trace

type Settings = dict[str, str]
"""Values by parameter name, as a link writes them."""
type SliderValues = dict[str, list[str]]
"""By slider: a parameter's name, or `truth.0` and `truth.1` for the two of a point."""


class FigurePayload(TypedDict):
    data: list[Trace]
    layout: dict[str, Any]
    title: str
    description: str


class AnswerPayload(TypedDict):
    label: str
    settings: Settings


class QuestionPayload(TypedDict):
    message: str
    answers: list[AnswerPayload]


class PreviewPayload(TypedDict):
    column_names: list[str]
    rows: list[list[str]]
    sheet_names: list[str]


class InterpretationPayload(TypedDict):
    source: str
    sheet: str | None
    row_counts: str
    roles: dict[str, list[str]]
    model: str
    unused: list[str]
    notes: list[QuestionPayload]
    preview: PreviewPayload


class ViewPayload(TypedDict):
    link: str
    pin: str
    is_pinned: bool
    settings: Settings
    fitted: Settings
    fitted_rounded: Settings
    presets: dict[str, list[str]]
    hidden_params: list[str]
    slider_values: SliderValues
    """Only the sliders that differ from the lab's default view."""
    figures: list[FigurePayload]
    is_wide: bool
    readouts: dict[str, str]
    bar_fractions: list[float]
    summary: str
    interpretation: InterpretationPayload | None
    """Only for a built-in example. The page holds that of a user's file."""


class FigureDiff(TypedDict):
    changes: dict[str, Any]
    """The changed keys of a `FigurePayload`."""
    traces: list[Trace | None] | None
    """Each trace's changed keys. None if `changes` replaces the whole figure."""


class PayloadDiff(TypedDict):
    changes: dict[str, Any]
    """The changed keys of a `ViewPayload`, except `figures`."""
    figures: list[FigureDiff]


class PrefetchBatch(TypedDict):
    base: ViewPayload | None
    """None if the server declined the batch."""
    diffs: list[PayloadDiff]


class StepPayload(TypedDict):
    name: str
    title: str
    text_html: str
    equation_html: str
    question: str
    answers: list[str]
    correct_answer_index: int
    settings: Settings
    question_settings: Settings | None
    focus: int


class InitialState(TypedDict):
    lab: str
    title: str
    navigation_id: int
    build_hash: str
    payload: ViewPayload
    slider_values: SliderValues
    display_options: Settings
    steps: list[StepPayload]
    """The lab's introduction with its default settings, then each guided step."""
    notices: list[str]


class LoadedDataset(TypedDict):
    json: str
    """The body of each request for this dataset."""
    export_json: str | None
    """The body of an export request, if that needs more."""
    interpretation: InterpretationPayload


class UploadResponse(TypedDict):
    """Has both `dataset` and `question` if the user must confirm a guess."""

    dataset: LoadedDataset | None
    question: QuestionPayload | None
    preview: PreviewPayload | None


class ExportResponse(TypedDict):
    """Has `text`, or else a `figure` for the browser to render at `scale`."""

    file_name: str
    media_type: str
    text: NotRequired[str]
    figure: NotRequired[Figure]
    scale: NotRequired[float]


class ErrorResponse(TypedDict):
    error: str


class BuildMismatchResponse(TypedDict):
    build_mismatch: bool


class StandaloneState(TypedDict):
    batch: PrefetchBatch
    """The exported view, then a diff for each of `slider_values`."""
    slider_values: list[str]
    plotly_config: dict[str, Any]
