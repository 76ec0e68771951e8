"""A view is a lab with its settings and display options. It gives a scene and a link."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from components.core.lab import Lab, Step
from components.core.params import Params, parse_param, serialise_params
from components.core.scene import Scene
from components.data.data_lab import DataLab
from components.data.dataset import Dataset
from components.data.options import FileOption
from components.views.pinned_traces import add_pinned_traces

FLAGS = ("ask", "embed", "projector")
DEFAULT_PIN = "defaults"
"""The value of `pin` when the pinned view is the lab's default one."""


@dataclass(frozen=True)
class View[P: Params = Any]:
    lab: Lab[P]
    params: P
    _: KW_ONLY
    step: Step | None = None
    flags: frozenset[str] = frozenset()
    pinned: View[P] | None = None
    focus: int = 1
    """The number of the enlarged figure."""
    _scene_cache: list[Scene] = field(default_factory=list, init=False, repr=False, compare=False)

    @classmethod
    def from_step(
        cls, lab: Lab[P], step: Step | None = None, *, is_asking: bool = False
    ) -> View[P]:
        """Without a step, the lab's default view. `is_asking` selects the question's settings."""
        if step is None:
            return cls(lab, lab.params_class())
        if is_asking and step.before is not None:
            params = lab.params_class(**step.before)
            return cls(lab, params, step=step, flags=frozenset({"ask"}), focus=step.focus)
        return cls(lab, lab.params_class(**step.settings), step=step, focus=step.focus)

    def draw_scene(self) -> Scene:
        """Draws once. Raises InputError for settings that are valid only one by one."""
        if not self._scene_cache:
            scene = self.lab.draw(self.params)
            if self.pinned:
                scene = add_pinned_traces(scene, self.pinned.draw_scene())
            self._scene_cache.append(scene)
        return self._scene_cache[0]

    @property
    def scene(self) -> Scene:
        return self.draw_scene()

    @cached_property
    def settings(self) -> dict[str, str]:
        return serialise_params(self.params)

    @property
    def user_dataset(self) -> Dataset | None:
        return getattr(self.params, "data", None) if isinstance(self.lab, DataLab) else None

    @property
    def dataset(self) -> Dataset | None:
        """The user's, or else the example, or None for a lab that takes no table."""
        return self.lab.get_dataset(self.params) if isinstance(self.lab, DataLab) else None

    def with_params(self, **changes: object) -> View[P]:
        return replace(self, params=replace(self.params, **changes))

    def with_setting(self, name: str, text: str) -> View[P]:
        """With one parameter parsed from its text in a link."""
        return self.with_params(**{name: parse_param(name, self.lab.param_specs[name], text)})

    def with_dataset(self, dataset: Dataset) -> View[P]:
        pinned = self.pinned.with_dataset(dataset) if self.pinned else None
        return replace(self.with_params(data=dataset), pinned=pinned)

    def has_same_dataset(self, other: View[P]) -> bool:
        return all(
            self.settings[name] == other.settings[name]
            for name, spec in self.lab.param_specs.items()
            if spec.selects_data
        )

    @property
    def pin(self) -> str:
        """These settings, as the value of another view's `pin`."""
        return _format_query(self._get_changed_settings(self.lab.default_settings)) or DEFAULT_PIN

    @property
    def link(self) -> str:
        """`lab?name=value&…`, with what differs from the defaults or from the step's settings."""
        baseline = View.from_step(self.lab, self.step, is_asking="ask" in self.flags)
        step_settings = baseline.settings if self.step else self.lab.default_settings
        query_params = self._get_changed_settings(self.lab.default_settings, step_settings)
        if self.focus != baseline.focus:
            query_params["focus"] = str(self.focus)
        if self.step:
            query_params["step"] = self.step.name
        if self.pinned:
            query_params["pin"] = self.pinned.pin
        query_params |= {flag: "1" for flag in FLAGS if flag in self.flags}
        return f"{self.lab.name}?{_format_query(query_params)}".removesuffix("?")

    def _get_changed_settings(self, *baselines: Mapping[str, str]) -> dict[str, str]:
        """How a user's file is read is part of their data, so it is never in a link."""
        specs = self.lab.param_specs
        return {
            name: text
            for name, text in self.settings.items()
            if any(text != baseline[name] for baseline in baselines)
            and not (self.user_dataset and isinstance(specs[name], FileOption))
        }


def _format_query(query_params: Mapping[str, str]) -> str:
    return urlencode(query_params, safe=",;")
