"""Renders composite figures to PNG, SVG or PDF, through kaleido and one Chrome process."""

import asyncio
import logging
from collections.abc import Callable, Iterable

from components.core.errors import InputError
from components.export.composite_figure import CompositeFigure
from components.views.json_encoding import decode_json, encode_json

_CHROME_NOT_FOUND_MESSAGE = (
    "pictures need Chrome or Chromium, and none was found; "
    "install either, run `kaleido_get_chrome`, "
    "or set BROWSER_PATH to where yours is"
)


def render_images(
    composites: Iterable[CompositeFigure],
    file_extension: str,
    write_image: Callable[[bytes], object],
) -> None:
    """Passes each image to `write_image`, in order. Chrome is slow to start, so it starts once."""
    import kaleido
    from kaleido.errors import ChromeNotFoundError

    async def render_all() -> None:
        async with kaleido.Kaleido(mathjax=False) as browser:
            for composite in composites:
                layout = composite.figure["layout"]
                options = {
                    "format": file_extension,
                    "scale": composite.png_scale if file_extension == "png" else 1,
                    "width": layout["width"],
                    "height": layout["height"],
                }
                plain_figure = decode_json(encode_json(composite.figure))
                write_image(await browser.calc_fig(plain_figure, opts=options))

    logging.getLogger("choreographer").setLevel(logging.ERROR)
    try:
        asyncio.run(render_all())
    except ChromeNotFoundError:
        raise InputError(_CHROME_NOT_FOUND_MESSAGE) from None
