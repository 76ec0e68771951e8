"""Numbers as people write them: `1,5`, `1 234.5`, `−2`, `(3)`, `€4`, `5%`, `62 m²`."""

import re
from dataclasses import dataclass

_MISSING_WORDS = ("NA", "N/A", "#N/A", "NaN", "null", "None", "missing", "n.a.", "<NA>")
MISSING_VALUES = frozenset(
    spelling
    for word in (*_MISSING_WORDS, "", "-", "–", "—", ".", "?")
    for spelling in (word, word.lower(), word.upper(), word.title())
)
UNCALCULATED_FORMULA = "#FORMULA!"
"""Stands for a workbook formula that was saved without its value."""
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0_]+[!?]|Err:\d+")

_CURRENCY = (
    r"(?:[A-Z]{0,2}[$£¥¢֏؋৳฿៛\u20a0-\u20c0]|(?:EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
    r"|BRL|kr|Rs|Fr|zł|Kč|Ft|円|元)\.?)"
)
PHYSICAL_UNIT = (
    r"(?:°[CF]?|(?:sec|min|hr|hour|day|week|month|yr|year|second|minute|point)s?|h|ft[23²³]?|lbs?"
    r"|[kcmµμn]?(?:m[23²³]?|g|[lL]|s|mol|Pa|Hz|Wh?|V|J))(?:/\w+)?"
)
_NUMBER = re.compile(
    rf"(?P<sign>[-+])? ?(?P<prefix>{_CURRENCY})? ?(?P<inner_sign>[-+])?"
    r"(?P<digits>[.,]?\d[\d.,'’ ]*?)(?:[eE](?P<exponent>[-+]?\d{1,4}))?"
    rf" ?(?P<suffix>%|{_CURRENCY}|{PHYSICAL_UNIT})?"
)
_DIGIT_GROUPINGS = {
    # Thousands come in threes, or in India as 1,85,000.
    decimal: re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
        rf"|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{decimal}]\d*)?|[{decimal}]\d+"
    )
    for decimal, group in (".,", ",.")
}
_ASCII_EQUIVALENTS = str.maketrans("−–－＋．，％￥\u00a0\u202f\u2009", "---+.,%¥   ")
_MAX_CELL_LENGTH = 400


@dataclass(frozen=True, slots=True)
class ParsedNumber:
    literals: dict[str, str]
    """The number in Python's notation, under each decimal separator that fits it."""
    unit: str

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.literals.values())) > 1

    @property
    def has_optional_unit(self) -> bool:
        """Whether cells without the unit are on the same scale, as with `€5` beside `7`."""
        return bool(re.fullmatch(_CURRENCY, self.unit))

    def to_float(self, decimal_separator: str, scales_percent: bool = True) -> float:
        literal = self.literals.get(decimal_separator) or next(iter(self.literals.values()))
        mantissa, _, exponent = literal.partition("e")
        # Shifting the exponent, unlike dividing by 100, rounds only once.
        shift = 2 if self.unit == "%" and scales_percent else 0
        return float(f"{mantissa}e{int(exponent or 0) - shift}")


def parse_number(cell: str) -> ParsedNumber | None:
    """None if the cell is not a number."""
    if len(cell) > _MAX_CELL_LENGTH:
        return None
    text = cell.translate(_ASCII_EQUIVALENTS).strip().removeprefix("'")
    if text.endswith((",-", ".-", "/-")):  # a whole amount of money
        text = text[:-2]
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    match = _NUMBER.fullmatch(text)
    if not match or (match["sign"] and match["inner_sign"]):
        return None
    sign, digits = match["sign"] or match["inner_sign"] or "", match["digits"]
    exponent = f"e{match['exponent']}" if match["exponent"] else ""
    literals = {
        decimal: sign + re.sub(rf"[^\d{decimal}]", "", digits).replace(decimal, ".") + exponent
        for decimal, grouping in _DIGIT_GROUPINGS.items()
        if grouping.fullmatch(digits)
    }
    if exponent and len(set(literals.values())) > 1:  # a mantissa has no thousands separator
        literals = {decimal: literal for decimal, literal in literals.items() if decimal in digits}
    unit = (match["prefix"] or "") + (match["suffix"] or "")
    return ParsedNumber(literals, unit) if literals else None


def is_number(cell: str) -> bool:
    return parse_number(cell) is not None
