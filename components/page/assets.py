"""The page's ES modules, style sheet and Plotly script, and the hash that identifies this build."""

import hashlib
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from components.plotting.theme import FONT_FAMILY, PALETTE, format_rgb_channels

ROOT_DIRECTORY = Path(__file__).parents[2]
ASSETS_DIRECTORY = ROOT_DIRECTORY / "assets"
PAGE_MODULE = "js/main.js"
THEME_MODULE = "js/render/theme.js"
STANDALONE_MODULE = "js/standalone.js"
_STYLESHEET_NAMES = ("base", "layout", "controls", "data", "scene", "home", "modes")
_RELATIVE_IMPORT = re.compile(r'^((?:import |.* from )")(\.\.?/[^"]+)(";)$', re.MULTILINE)


@dataclass(frozen=True)
class Asset:
    content: str | bytes
    media_type: str


def find_asset(name: str) -> Asset | None:
    if name == "page.css":
        return Asset(build_stylesheet(), "text/css")
    if name == "plotly.js":
        return Asset(read_plotly_script(), "text/javascript")
    if name == "icon.svg":
        return Asset((ASSETS_DIRECTORY / name).read_bytes(), "image/svg+xml")
    modules = load_modules(PAGE_MODULE)
    return Asset(modules[name], "text/javascript") if name in modules else None


@cache
def load_modules(entry_name: str) -> Mapping[str, str]:
    """The source of a module and of all that it imports, by path relative to assets/."""
    sources: dict[str, str] = {}
    pending_names = [entry_name]
    for name in pending_names:
        if name not in sources:
            sources[name] = (ASSETS_DIRECTORY / name).read_text(encoding="utf-8")
            matches = _RELATIVE_IMPORT.finditer(sources[name])
            pending_names += [_resolve_import(name, match[2]) for match in matches]
    return sources


def rewrite_imports_as_bare(name: str, source: str) -> str:
    """For a module inlined in an import map, which has no URL to resolve a relative path from."""
    return _RELATIVE_IMPORT.sub(
        lambda match: match[1] + _resolve_import(name, match[2]) + match[3], source
    )


def _resolve_import(importer_name: str, specifier: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer_name), specifier))


@cache
def read_plotly_script() -> bytes:
    return (files("plotly") / "package_data/plotly.min.js").read_bytes()


@cache
def build_stylesheet() -> str:
    spec = find_spec("flask_bootstrap")
    assert spec is not None and spec.origin is not None
    bootstrap_path = Path(spec.origin).parent / "static/bootstrap5/css/bootstrap.min.css"
    paths = [bootstrap_path, *(ASSETS_DIRECTORY / f"css/{name}.css" for name in _STYLESHEET_NAMES)]
    texts = (
        path.read_text(encoding="utf-8").partition("/*# sourceMappingURL")[0] for path in paths
    )
    return "\n".join([*texts, _build_palette_rules()])


def _build_palette_rules() -> str:
    """Figures use the light colours. In the dark theme, these rules override them."""
    light_variables = "".join(f"--{name}:{light};" for name, (light, _) in PALETTE.items())
    dark_variables = "".join(f"--{name}:{dark};" for name, (_, dark) in PALETTE.items())
    svg_overrides = "".join(
        f'[data-bs-theme="dark"] .main-svg [style*="{paint}: rgb({format_rgb_channels(light)})"]'
        f"{{{paint}:var(--{name})!important}}"
        for name, (light, _) in PALETTE.items()
        for paint in ("fill", "stroke")
    )
    dark_rules = f':root[data-bs-theme="dark"]{{{dark_variables}}}{svg_overrides}'
    return f":root{{{light_variables}--font:{FONT_FAMILY}}}@media screen{{{dark_rules}}}"


def compute_build_hash(extra_files: Iterable[Path] = ()) -> str:
    """Part of every cacheable URL, so that no cached response survives an upgrade."""
    digest = hashlib.sha256(" ".join(map(version, ("dash", "plotly", "Bootstrap-Flask"))).encode())
    source_files = (
        path
        for directory in ("assets", "components", "estimators")
        for path in sorted((ROOT_DIRECTORY / directory).rglob("*"))
        if path.suffix in (".py", ".md", ".js", ".css")
    )
    for path in (*source_files, *extra_files):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
