"""What the word panel asks."""

from ....prompt.highlight import pieces
from ....prompt.overrides.apply import apply_override
from ....prompt.overrides.toggle import toggled, without_stale
from ....prompt.reading import Word
from ....prompt.report import as_lines, notes_on
from .fields import Answer, Prompt


def highlight(prompt: Prompt) -> Answer:
    """If `words` is at fault, the automatic reading comes with the error and a `repair`."""
    reading = automatic = prompt.automatic()
    try:
        reading = apply_override(reading, prompt.target, prompt.words)
    except ValueError as error:
        try:
            repair = without_stale(reading, prompt.words)
        except ValueError:
            repair = None
        return {"pieces": pieces(reading), "problem": str(error), "repair": repair}
    note = " ".join(notes_on(reading)) if prompt.text.strip() else ""
    answer: Answer = {"pieces": pieces(reading), "note": note, "summary": as_lines(reading)}
    if reading.notices != automatic.notices:
        return {**answer, "problem": note, "repair": without_stale(automatic, prompt.words)}
    return answer


def toggle(prompt: Prompt, span: tuple[int, int], optional: bool = False) -> Answer:
    start, end = span
    if not 0 <= start < end <= len(prompt.text):
        raise ValueError("The prompt has changed. Click the word again.")
    word = Word(start, end, prompt.text[start:end])
    return {"words": toggled(prompt.automatic(), prompt.target, prompt.words, word, optional)}
