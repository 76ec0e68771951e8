"""The font, the palette, and one trace style for each concept."""

from dataclasses import dataclass

FONT_FAMILY = '"Helvetica Neue", Arial, "Liberation Sans", sans-serif'
TICK_FONT_SIZE_PX = 12
LABEL_FONT_SIZE_PX = 12.5

PALETTE = {  # name: (light, dark)
    "background": ("#ffffff", "#12151c"),
    "text": ("#1d2330", "#e9ecf2"),
    "muted": ("#596273", "#a8b0be"),
    "prior": ("#767e8d", "#98a0ae"),
    "border": ("#bcc2cd", "#525b6c"),
    "grid": ("#eceef2", "#242a37"),
    "bias": ("#D55E00", "#f58b42"),
    "variance": ("#0072B2", "#56b4e9"),
    "posterior": ("#009E73", "#2fc79b"),
    "accent": ("#5a3fd6", "#ab99ff"),
}
COLOURS = {name: light for name, (light, _) in PALETTE.items()}
"""Figures always use the light colours. The page's stylesheet maps them to the dark ones."""


def format_rgb_channels(colour: str) -> str:
    """`#0072B2` as `0, 114, 178`."""
    return ", ".join(map(str, bytes.fromhex(colour[1:])))


@dataclass(frozen=True)
class TraceStyle:
    """How one concept is drawn. `dash` and `symbol` distinguish it in greyscale."""

    colour: str
    width: float = 2
    dash: str = "solid"
    symbol: str = "circle"
    label_colour: str | None = None

    def to_rgba(self, opacity: float) -> str:
        return f"rgba({format_rgb_channels(self.colour)}, {opacity})"


TOTAL_STYLE = TraceStyle(COLOURS["text"], width=2.6)
TRUTH_STYLE = TraceStyle(COLOURS["text"], width=1.4, symbol="star")
BIAS_STYLE = TraceStyle(COLOURS["bias"], dash="7px,4px", symbol="diamond")
VARIANCE_STYLE = TraceStyle(COLOURS["variance"], dash="2px,3px")
ESTIMATE_STYLE = TraceStyle(COLOURS["variance"], width=2.2)
PRIOR_STYLE = TraceStyle(
    COLOURS["prior"], width=1.4, dash="5px,4px", symbol="cross", label_colour=COLOURS["muted"]
)
POSTERIOR_STYLE = TraceStyle(COLOURS["posterior"], dash="9px,3px,2px,3px", symbol="square")
BASELINE_STYLE = TraceStyle(
    COLOURS["prior"], width=1.6, symbol="triangle-up", label_colour=COLOURS["muted"]
)
GUIDE_STYLE = TraceStyle(COLOURS["border"], width=1.1, label_colour=COLOURS["muted"])
CURRENT_STYLE = TraceStyle(COLOURS["accent"], width=1.4)
