"""What the word panel asks."""

from ....prompt.highlight import pieces
from ....prompt.overrides.apply import apply_override
from ....prompt.overrides.toggle import toggled, without_stale
from ....prompt.reading import Word
from ....prompt.report import NOTHING_TO_PERTURB, as_lines
from .fields import Answer, Prompt


def highlight(prompt: Prompt) -> Answer:
    """If `words` is at fault, the automatic reading comes with the error and a `repair`."""
    reading = prompt.automatic()
    try:
        reading = apply_override(reading, prompt.target, prompt.words)
    except ValueError as error:
        try:
            repair = without_stale(reading, prompt.words)
        except ValueError:
            repair = None
        return {"pieces": pieces(reading), "problem": str(error), "repair": repair}
    note = NOTHING_TO_PERTURB if prompt.text.strip() and not reading.targets else ""
    return {"pieces": pieces(reading), "note": note, "summary": as_lines(reading)}


def toggle(prompt: Prompt, span: tuple[int, int], optional: bool = False) -> Answer:
    start, end = span
    if not 0 <= start < end <= len(prompt.text):
        raise ValueError("The prompt has changed. Click the word again.")
    word = Word(start, end, prompt.text[start:end])
    return {"words": toggled(prompt.automatic(), prompt.target, prompt.words, word, optional)}
