"""A reading as its user sees it: JSON for other nodes, and a few lines for the editor."""

import json
from collections.abc import Sequence

from .reading import Reading, Word

NOTHING_TO_PERTURB = (
    "No word to perturb was found, so MotionCFG is off for this prompt. "
    "Name one in `words` to turn it on."
)


def as_json(reading: Reading, ignored: Sequence[str] = ()) -> str:
    perturbed = [[word.text, strength] for word, strength in reading.targets]
    found = {**reading.summary(), "perturbed": perturbed}
    if ignored:
        found["ignored"] = ignored
    if notes := notes_on(reading):
        found["note"] = " ".join(notes)
    return json.dumps(found, ensure_ascii=False)


def notes_on(reading: Reading) -> list[str]:
    return [*reading.notices, *([] if reading.targets else [NOTHING_TO_PERTURB])]


def with_strength(word: Word, strength: float) -> str:
    return word.text if strength == 1 else f"{word.text} ×{strength:g}"


def as_lines(reading: Reading, ignored: Sequence[str] = ()) -> str:
    found = {
        "Perturbed": [with_strength(*target) for target in reading.targets],
        "Pairs": [f"{noun.text} → {verb.text}" for noun, verb in reading.pairs],
        "Counts": [f"{number.text} {noun.text}" for number, noun in reading.counts],
        "Directions": [f"{s.noun.text} {s.direction}" for s in reading.subjects if s.direction],
        "Events": [
            f"{verb.text} {start:.0%} to {end:.0%}"
            for verb, (start, end) in sorted(reading.times().items(), key=lambda item: item[1])
            if (start, end) != (0, 1)
        ],
        "Ignored in the reply": list(ignored),
    }
    lines = [f"{title}: {', '.join(items)}" for title, items in found.items() if items]
    return "\n".join([*notes_on(reading), *lines])
