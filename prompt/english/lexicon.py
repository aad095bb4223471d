"""What an English word can be."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from . import dictionary
from .noun_classes import ABSTRACT, ANIMATE, BODY, CLOTHES, SCENERY, VEHICLES
from .tags import FUNCTION_WORDS, NOMINAL, NUMBERS, VERB, Costs, Tag, wordset
from .verb_classes import MOVEMENT, PHYSICAL, POSTURES

_CORPUS_TAGS = {
    "AJ0": (Tag.ADJECTIVE,),
    "AJC": (Tag.ADJECTIVE,),
    "AJS": (Tag.ADJECTIVE,),
    "ORD": (Tag.ADJECTIVE,),
    "AV0": (Tag.ADVERB,),
    "NN0": (Tag.NOUN, Tag.NOUNS),
    "NN1": (Tag.NOUN,),
    "NN2": (Tag.NOUNS,),
    "VVB": (Tag.RUN,),
    "VVI": (Tag.RUN,),
    "VVZ": (Tag.RUNS,),
    "VVD": (Tag.RAN,),
    "VVN": (Tag.THROWN,),
    "VVG": (Tag.RUNNING,),
}
_THINGS = ANIMATE | VEHICLES | SCENERY | BODY | CLOTHES
_UNCHANGED_PLURALS = wordset("""
    deer fish sheep goldfish jellyfish koi bison moose samurai aircraft spacecraft salmon trout
    shrimp elk reindeer buffalo squid clownfish starfish
""")
_FIGURATIVE = wordset("mind eye jaw heart awe breath attention pulse nerve spine mouth")
"""They make praise of a verb: "mind-bending", "jaw-dropping"."""
# The corpus is general prose. In a prompt no reading that the dictionary allows is very rare.
_RAREST = 3.5
_RAREST_PHYSICAL = 2.8
_RAREST_MOVEMENT = 1.5


@dataclass(frozen=True)
class Entry:
    """All that a word can be, out of context."""

    costs: Costs
    noun: str
    """Its lemma as a noun."""
    verb: str
    """Its lemma as a verb."""
    number: int | None = None


@lru_cache(maxsize=50_000)
def look_up(word: str) -> Entry:
    """The entry for a word or mark in lower case."""
    if word in FUNCTION_WORDS:
        verb = {"has": "have", "had": "have", "does": "do"}.get(word, word)
        return Entry(FUNCTION_WORDS[word], word, verb, NUMBERS.get(word))
    if not word[0].isalnum():
        return Entry({Tag.IGNORED: 0}, word, word)
    if (number := _number(word)) is not None:
        costs = {Tag.A if number == 1 else Tag.MANY: 0.0, Tag.THEY: 2.5, Tag.ADJECTIVE: 3.5}
        return Entry(costs | {Tag.NOUN: 3.0}, word, word, number)
    if (tag := re.fullmatch(r"\d([a-z]{3,})", word)) and look_up(tag[1]).noun in ANIMATE:
        return replace(look_up(tag[1]), number=int(word[0]))  # "1girl"
    lemmas = dictionary.lemmas(word)
    if lemmas:
        return _known(word, lemmas)
    return _compound(word) if "-" in word else _guessed(word)


def _number(word: str) -> int | None:
    if word.isdecimal():
        return int(word) if len(word) <= 3 else None
    tens, _, units = word.partition("-")
    if tens in NUMBERS and NUMBERS[tens] >= 20 and units in NUMBERS:
        return NUMBERS[tens] + NUMBERS[units]
    return NUMBERS.get(word)


def _corpus_costs(word: str) -> Costs:
    ranked = dictionary.corpus_tags(word)
    costs: Costs = {}
    for name, log_probability in ranked:
        for tag in _CORPUS_TAGS.get(name, ()):
            costs.setdefault(tag, float(ranked[0][1] - log_probability))
    least = min(costs.values(), default=0.0)
    return {tag: cost - least for tag, cost in costs.items()}


def _known(word: str, lemmas: dict[str, tuple[str, ...]]) -> Entry:
    """The dictionary says which readings exist, and the corpus how common they are."""
    verbs = lemmas.get("VERB", (word,))
    nouns = lemmas.get("NOUN", verbs if word.endswith("s") else (word,))
    noun = next((lemma for lemma in nouns if lemma in _THINGS), nouns[0])
    verb = next((lemma for lemma in verbs if lemma in MOVEMENT), verbs[0])
    seen = _corpus_costs(word)
    tags = {tag for tag, cost in seen.items() if cost < _RAREST and tag not in VERB}
    tags.update(tag for pos, tag in (("ADJ", Tag.ADJECTIVE), ("ADV", Tag.ADVERB)) if pos in lemmas)
    if "NOUN" in lemmas:
        tags.add(Tag.NOUN if noun == word else Tag.NOUNS)
    if "VERB" in lemmas:
        tags.update(_verb_forms(word, verbs, seen))
    elif any(seen.get(tag) == 0 for tag in VERB):
        tags.update(tag for tag in VERB if tag in seen)
    costs = {tag: min(seen.get(tag, _RAREST), _RAREST) for tag in tags or {Tag.NOUN}}

    if "VERB" not in lemmas and len(word) > 7 and word.endswith("ing"):
        costs.setdefault(Tag.RUNNING, 2)  # The dictionary has "skydiving" as no verb.
    if verb in MOVEMENT or verb in POSTURES:
        ceiling = _RAREST_MOVEMENT + (noun in _THINGS)
        costs.update({tag: min(costs[tag], ceiling) for tag in VERB & tags})
    elif verb in PHYSICAL and noun not in _THINGS:
        costs.update({tag: min(costs[tag], _RAREST_PHYSICAL) for tag in VERB & tags})
    if noun in _THINGS:
        costs[Tag.NOUN if noun == word else Tag.NOUNS] = 0
    if word in _UNCHANGED_PLURALS:
        costs[Tag.NOUNS] = 0
    if word in ("people", "police", "cattle"):
        costs = {Tag.NOUNS: 0, Tag.NOUN: 2}
    if Tag.RUNNING in costs:
        _weigh_ing(costs, noun in _THINGS or noun in ABSTRACT, verb)
    elif Tag.THROWN in costs and Tag.RUN not in costs:
        costs[Tag.ADJECTIVE] = min(costs.get(Tag.ADJECTIVE, 1), costs[Tag.THROWN] + 0.5, 1)
    return Entry(costs, noun, verb)


def _verb_forms(word: str, lemmas: tuple[str, ...], seen: Costs) -> set[Tag]:
    past: set[Tag] = {tag for tag in (Tag.RAN, Tag.THROWN) if tag in seen}
    if word in lemmas:
        return {Tag.RUN} | (past if word.endswith(("t", "d")) else set())  # "hit", "spread"
    if word.endswith("ing"):
        return {Tag.RUNNING}
    if word.endswith("s"):
        return {Tag.RUNS}
    return past if past and not word.endswith("ed") else {Tag.RAN, Tag.THROWN}


def _weigh_ing(costs: Costs, is_noun: bool, verb: str) -> None:
    adjective = costs.pop(Tag.ADJECTIVE, _RAREST)
    costs[Tag.ING_ADJECTIVE] = min(adjective, 1)
    if is_noun:
        costs[Tag.NOUN] = 0
        costs[Tag.RUNNING] = max(costs[Tag.RUNNING], 1.5)
        return
    costs[Tag.RUNNING] = 0 if verb in MOVEMENT or adjective else min(costs[Tag.RUNNING], 2)
    costs[Tag.NOUN] = costs.get(Tag.NOUN, _RAREST) + (2 if verb in MOVEMENT else 1.5)


def _compound(word: str) -> Entry:
    """Hyphenated words follow their last part: "ice-skating", "snow-covered", "close-up"."""
    last = look_up(word.rpartition("-")[2])
    noun = word if word in ABSTRACT or word in _THINGS else last.noun
    costs = {Tag.ADJECTIVE: 0.0, Tag.NOUN: 1.0}
    if word.partition("-")[0] in _FIGURATIVE and Tag.RUNNING in last.costs:
        return Entry({Tag.ADJECTIVE: 0}, word, word)
    if Tag.RUNNING in last.costs:
        costs = {Tag.ING_ADJECTIVE: 0, Tag.RUNNING: 0.5 if last.verb in MOVEMENT else 2}
    elif last.verb in MOVEMENT:
        costs |= {tag: 2 for tag in (Tag.RUN, Tag.RUNS) if tag in last.costs}
    costs |= {tag: last.costs[tag] + 0.3 for tag in NOMINAL if tag in last.costs}
    return Entry(costs, noun, last.verb)


def _guessed(word: str) -> Entry:
    """Names, jargon and misspellings, by their ending."""
    if word in _THINGS or word in ABSTRACT or not word.isalpha():
        plural = {Tag.NOUNS: 0.0} if word in _UNCHANGED_PLURALS else {}
        return Entry({Tag.NOUN: 0, Tag.ADJECTIVE: 1} | plural, word, word)
    stem = word.removesuffix("ing").removesuffix("ed").removesuffix("s")
    verb = next((v for v in (stem, stem + "e", stem[:-1]) if v in MOVEMENT), stem)
    if word.endswith("ing") and len(word) > 5:
        return Entry({Tag.RUNNING: 0.5, Tag.ING_ADJECTIVE: 1, Tag.NOUN: 1.5}, word, verb)
    if word.endswith("ly"):
        return Entry({Tag.ADVERB: 0, Tag.ADJECTIVE: 1, Tag.NOUN: 2}, word, word)
    if word.endswith("ed"):
        return Entry({Tag.ADJECTIVE: 0, Tag.THROWN: 0.5, Tag.NOUN: 2}, word, verb)
    if word.endswith("s") and re.search("[aeiouy]", word) and not word.endswith(("ss", "us", "is")):
        cost = 0.5 if verb in MOVEMENT else 2.5
        return Entry({Tag.NOUNS: 0, Tag.NOUN: 1.5, Tag.RUNS: cost}, word[:-1], verb)
    return Entry(
        {Tag.NOUN: 0, Tag.ADJECTIVE: 0.7, Tag.RUN: 1 if word in MOVEMENT else 5}, word, word
    )
