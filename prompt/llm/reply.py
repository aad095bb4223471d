"""Taking the answer out of a language model's reply."""

import re
from dataclasses import dataclass
from itertools import islice

from ..literals import TextError, read_literal

LONGEST_REPLY = 50_000
MOST_TRIES = 20
"""How many opening brackets may come before the answer's."""


@dataclass(frozen=True)
class Answer:
    """Words as the model spelt them. None where it was silent, which is not an empty list."""

    motion_words: list[str]
    pairs: list[tuple[str, str]] | None = None
    counts: list[tuple[str, str]] | None = None


def useless(reply: str, reason: str) -> ValueError:
    excerpt = " ".join(reply.split())[:200]
    return ValueError(
        f"The language model's reply {reason}. Ask a larger model or correct the reply, or "
        f"disconnect language_model to do without one. The reply began: {excerpt!r}"
    )


def without_thinking(reply: str) -> str:
    """A reasoning model drafts answers while it thinks, and none of those is its answer."""
    if len(reply) > LONGEST_REPLY:
        raise useless(reply, f"is longer than {LONGEST_REPLY:,} characters")
    answer = reply.rpartition("</think>")[2]
    if "<think>" in answer:
        raise useless(reply, "ends while it is still thinking, so it needs more max_tokens")
    return answer


def parse_answer(reply: str) -> Answer:
    """The first object with `motion_words`, or else a bare list of words as in the paper."""
    text = without_thinking(reply)
    for opening in islice(re.finditer(r"\{" if "{" in text else r"\[", text), MOST_TRIES):
        try:
            value, _ = read_literal(text, opening.start())
        except TextError:
            continue
        match value:
            case {"motion_words": words, **rest}:
                pairs, counts = (couples(rest.get(key), reply) for key in ("pairs", "counts"))
                return Answer(strings(words, reply), pairs, counts)
            case list(words):
                return Answer(strings(words, reply))
    raise useless(reply, 'holds no complete JSON object with "motion_words", and no list of words')


def strings(value: object, reply: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(v, str | float | None) for v in value):
        raise useless(reply, "has something else where a list of words belongs")
    return [f"{item:g}" if isinstance(item, float) else (item or "").strip() for item in value]


def couples(value: object, reply: str) -> list[tuple[str, str]] | None:
    if value is None:
        return None
    if isinstance(value, list):
        rows = [strings(row, reply) for row in value]
        if all(len(row) == 2 for row in rows):
            return [(first, second) for first, second in rows if first and second]
    raise useless(reply, 'has "pairs" or "counts" that are not lists of two words')
