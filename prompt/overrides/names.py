"""Which occurrences of a word an entry picks, and the name that picks one alone."""

from collections import defaultdict
from functools import lru_cache

from ..reading import Reading, Word
from ..words import find
from .syntax import Name


def matches(reading: Reading, name: Name) -> list[Word]:
    found, number = find(reading, name.text), name.occurrence
    if name.context:
        wanted, contexts = {text.casefold() for text in name.context}, _contexts(reading)
        found = [word for word in found if wanted <= {w.casefold() for w in contexts.get(word, ())}]
    return found if number is None else found[max(number - 1, 0) : number]


def name_of(reading: Reading, word: Word, optional: bool, removes: bool = False) -> Name:
    """A word that recurs is tied to its subject, so that edits elsewhere leave it be.

    So is an `optional` one among several subjects, since another draw may give it to them too,
    and a verb that an entry `removes`, which would otherwise silence a twin that is typed later.
    """
    name = Name(word.text, None, optional)
    found = matches(reading, name)
    actors = sum(subject.kind == "actor" and bool(subject.verbs) for subject in reading.subjects)
    is_tied = actors > 1 if optional else removes and any(word == v for _, v in reading.pairs)
    if word not in found or (len(found) == 1 and not is_tied):
        return name
    for text in _contexts(reading).get(word, ()):
        narrower = Name(word.text, None, optional, (*name.context, text))
        left = matches(reading, narrower)
        if not name.context or len(left) < len(found):
            name, found = narrower, left
    number = found.index(word) + 1 if len(found) > 1 else None
    return Name(word.text, number, optional, name.context)


@lru_cache(maxsize=2)
def _contexts(reading: Reading) -> dict[Word, list[str]]:
    """For each word: its subjects, what describes them, and its neighbours, the surest first."""
    contexts: dict[Word, list[Word]] = defaultdict(list)
    for subject in reading.subjects:
        for verb in subject.verbs:
            contexts[verb] += [subject.noun, *subject.phrase]
    for number, noun in reading.counts:
        contexts[number].append(noun)
    for at, word in enumerate(reading.words):
        contexts[word] += [*reading.words[max(at - 1, 0) : at], *reading.words[at + 1 : at + 2]]
    return {
        word: [other.text for other in context if other.text.replace("-", "").isalnum()]
        for word, context in contexts.items()
    }
