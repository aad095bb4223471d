"""What the word panel asks."""

from dataclasses import replace

from ....prompt.highlight import pieces
from ....prompt.overrides.syntax import Entry, parse_entries, write_entries
from ....prompt.overrides.toggle import toggled, without_stale
from ....prompt.reading import Reading, Word
from ....prompt.report import as_lines, notes_on
from .fields import Answer, Prompt


def highlight(prompt: Prompt) -> Answer:
    """If `words` is at fault, the automatic reading comes with the error. `repair` may mend it."""
    automatic = prompt.automatic()
    stale, repair = _stale_entries(prompt, automatic), None
    if stale:
        repair = write_entries(e for e in parse_entries(prompt.words) if e not in stale)
    try:
        reading = prompt.reading(automatic)
    except ValueError as error:
        return {"pieces": pieces(automatic), "problem": str(error), "repair": repair}
    notes = notes_on(replace(reading, notices=automatic.notices)) if prompt.text.strip() else []
    if stale:
        notes = [*notes, f"`words` has {write_entries(stale)}, which fits nothing in the prompt."]
    return {
        "pieces": pieces(reading),
        "note": " ".join(notes),
        "summary": as_lines(reading),
        "repair": repair,
    }


def _stale_entries(prompt: Prompt, automatic: Reading) -> list[Entry]:
    """Those of `words` that fit none of its prompts."""
    if not (texts := prompt.all_texts()):
        return []
    try:
        stale = parse_entries(prompt.words)
        for text in texts:
            if stale:
                reading = (
                    automatic if text == prompt.text else replace(prompt, text=text).automatic()
                )
                fitting = parse_entries(without_stale(reading, prompt.words))
                stale = [entry for entry in stale if entry not in fitting]
    except ValueError:
        return []
    return stale


def toggle(prompt: Prompt, span: tuple[int, int], optional: bool = False) -> Answer:
    start, end = span
    if not 0 <= start < end <= len(prompt.text):
        raise ValueError("The prompt has changed. Click the word again.")
    word, own = Word(start, end, prompt.text[start:end]), prompt.own_words()
    edited = toggled(prompt.automatic(), prompt.target, own, word, optional)
    as_typed = dict(zip(parse_entries(own), parse_entries(prompt.words), strict=True))
    return {"words": write_entries(as_typed.get(entry, entry) for entry in parse_entries(edited))}
