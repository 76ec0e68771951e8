"""Numbers as the page, the figures and the exports show them."""

import math
from typing import SupportsFloat

DEFAULT_DIGITS = 4
_MAX_DIGITS = 15
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_number(value: SupportsFloat | None, digits: int = DEFAULT_DIGITS) -> str:
    """With `digits` significant digits, a true minus sign, and a superscript power of ten."""
    number = math.nan if value is None else float(value)
    if math.isnan(number):
        return "undefined"
    sign, magnitude = "−" if number < 0 else "", abs(number)
    if magnitude == math.inf:
        return sign + "∞"
    if 10**digits - 0.5 <= magnitude < 1e6:
        return f"{sign}{magnitude:.0f}"
    mantissa, _, exponent = f"{magnitude:.{digits}g}".partition("e")
    if not exponent:
        return sign + mantissa
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return sign + (power if mantissa == "1" else f"{mantissa}×{power}")


def count_significant_digits(magnitude: float, resolution: float) -> int:
    """Enough for values up to `magnitude` to show a difference of `resolution` to two digits."""
    if not (magnitude > 0 and resolution > 0):
        return DEFAULT_DIGITS
    digits = math.floor(math.log10(magnitude)) - math.floor(math.log10(resolution)) + 2
    return min(max(digits, DEFAULT_DIGITS), _MAX_DIGITS)


def format_percent(fraction: SupportsFloat) -> str:
    """Never rounds a probability to 100% or to 0%."""
    value = float(fraction)
    if 0.9995 <= value < 1:
        return "over 99.9%"
    return "under 0.1%" if 0 < value < 0.001 else f"{format_number(100 * value, 3)}%"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
