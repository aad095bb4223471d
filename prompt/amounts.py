"""A list of amounts, as people type or paste it."""

import re

from .cleaning import clean

MOST_AMOUNTS = 16
MAX_CHARACTERS = 1_000
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)", re.ASCII)
_SEPARATORS = re.compile(r"""[\s,;、|\[\](){}"'“”`]+""")
_DASHES = str.maketrans("−–—", "---")
EXAMPLE = "Write numbers with decimal points and commas between them, such as 0, 0.5, 1, 2."


def parse_amounts(text: str, lowest: float, highest: float) -> list[float]:
    """In the order given, and each once."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"`amounts` has over {MAX_CHARACTERS:,} characters. {EXAMPLE}")
    text = clean(text).text.translate(_DASHES).strip()
    joined = re.search(r"(?<![\d.])\d+,\d+(?![\d.])", text)
    if joined and "." not in text and re.search(r"\d(?:,?\s|;)\s*[-+]?\d", text):
        raise ValueError(f"{joined[0]!r} in `amounts` may be one number or two. {EXAMPLE}")
    parts = [part for part in _SEPARATORS.split(text) if part]
    for part in parts:
        if not _NUMBER.fullmatch(part):
            raise ValueError(f"Cannot read {part[:40]!r} in `amounts`. {EXAMPLE}")
        if not lowest <= float(part) <= highest:
            raise ValueError(
                f"{part[:40]} in `amounts` is outside {lowest:g} to {highest:g}. {EXAMPLE}"
            )
    amounts = list(dict.fromkeys(float(part) + 0.0 for part in parts))
    if not 0 < len(amounts) <= MOST_AMOUNTS:
        raise ValueError(f"There are {len(amounts)} `amounts`. Give 1 to {MOST_AMOUNTS}. {EXAMPLE}")
    return amounts
