"""What a lab is: its parameters, and one function from them to a scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from components.core.params import ParameterSpec, Params, get_param_specs, serialise_params
from components.core.scene import Scene


@dataclass(frozen=True, eq=False)
class Step:
    """A guided step's settings. Its text is under its name in the lab's Markdown file."""

    name: str
    settings: Mapping[str, object] = field(default_factory=dict)
    _: KW_ONLY
    before: Mapping[str, object] | None = None
    """For a step that asks for a prediction: the settings shown until it is answered."""
    focus: int = 1
    """The number of the enlarged figure."""


@dataclass(frozen=True, eq=False)
class Lab[P: Params = Any]:
    module_file: str
    """The lab's `__file__`. Its stem is the lab's name, and that of its Markdown file."""
    short_title: str
    params_class: type[P]
    draw: Callable[[P], Scene]
    _: KW_ONLY
    controls: Sequence[str]
    """The parameters that are always visible, the main slider first. The rest are under "More"."""
    readouts: Mapping[str, str]
    """Labels of the readouts that the page shows, the most important first."""
    steps: Sequence[Step] = ()

    @cached_property
    def name(self) -> str:
        return Path(self.module_file).stem

    @property
    def lesson_file(self) -> Path:
        return Path(self.module_file).with_suffix(".md")

    @property
    def param_specs(self) -> Mapping[str, ParameterSpec[Any]]:
        return get_param_specs(self.params_class)

    @cached_property
    def default_settings(self) -> Mapping[str, str]:
        return serialise_params(self.params_class())
