"""Evidence on a word's tag that comes from the meaning or spelling of its neighbours."""

from collections.abc import Iterator, Set

from ..reading import Word
from . import noun_classes as nouns
from . import verb_classes as verbs
from .lexicon import Entry
from .tags import (
    BREAKS,
    DETERMINER,
    FINITE,
    FUNCTION_WORDS,
    HEADINGS,
    NOMINAL,
    VERB,
    Costs,
    Tag,
    pairset,
    wordset,
)
from .third_person import Story

_TAKE_GERUND = wordset("before after by without")
_TAKE_AS = wordset("dressed disguised posing such known serving serves acting acts styled")
_TAKE_OBJECTS = wordset("wear hold ride drive climb cross open close pour kick throw push pull")
_NEVER_OBJECTS = (nouns.EQUIPMENT - nouns.PLACES) | nouns.PICTURES
_TWO_WORD_TERMS = pairset("""
    ray tracing, path tracing, color grading, colour grading, subsurface scattering,
    award winning, cel shading, close up, tilt shift, time lapse, film still,
    lens flare, light leaks, motion blur, slow motion, ice cream, teddy bear, lens flares,
    social media, color blocking, depth mapping, film grain, rack focus, focus pull, jump cut,
    jump cuts, lens distortion, speed lines, tracking lines, steering wheel,
    hero shot, hero pose, drone shot, drone footage,
    top left, top right, bottom left, bottom right, upper left, upper right, lower left,
    lower right, bus stop, mountain pass, tracking camera,
    living room, dining room, waiting room, parking lot
""")


def costs_in_context(words: list[Word], lows: list[str], entries: list[Entry]) -> Iterator[Costs]:
    """The costs of each word's tags where it stands. The last words are full stops."""
    titled = sum(word.text[0].isupper() for word in words) > len(words) / 3
    story = Story(lows, entries)
    for at, entry in enumerate(entries):
        story.read(at - 1)
        following = min(at + 1, len(words) - 1)
        before, after = lows[at - 1], lows[following]
        if (before, lows[at]) in _TWO_WORD_TERMS and entries[at - 2].noun not in nouns.AGENTS:
            yield {Tag.NOUN: 0}
        elif (lows[at], after) in _TWO_WORD_TERMS and entries[at - 1].noun not in nouns.AGENTS:
            yield {Tag.ADJECTIVE: 0}
        elif lows[at] == "as" and before in _TAKE_AS:
            yield {Tag.PREPOSITION: 0}
        elif lows[at].isdecimal() and _is_label(words[at - 1].text, entries[at - 1]):
            yield {Tag.NOUN: 0}
        elif VERB.isdisjoint(entry.costs):
            yield entry.costs
        else:
            costs = dict(entry.costs)
            if words[at].text.istitle() and not titled and before not in BREAKS:
                _add(costs, VERB, 4)  # part of a name
                costs.setdefault(Tag.NOUN, 1)
            _weigh_before(costs, entry, before, entries[at - 1])
            _weigh_after(costs, entry, after, entries[following])
            if before in BREAKS:
                _weigh_opening(costs, entry, after, entries[following])
            if before in ("and", ",") and entry.noun not in nouns.NAMED - verbs.MOVEMENT:
                _weigh_in_series(costs, entry, entries[at - 2], after)
            if Tag.RUNS in costs:
                _add(costs, NOMINAL, story.against_noun(at))
            if after in FUNCTION_WORDS or after.endswith("ly"):
                _weigh_between(costs, entry, entries[at - 1], after)
                if _in_definite_subject(lows, at) and Tag.BE not in entries[following].costs:
                    _add(costs, {Tag.RUNS}, -1.2)
            if Tag.RUNNING in costs and _is_style_term(entry, entries[at - 1], after):
                costs[Tag.RUNNING] += 3
            if Tag.RUNNING in costs and _is_purpose(entry, entries[at - 1], entries[following]):
                costs[Tag.RUNNING] += 3
            if before == "to" and lows[at - 2] in HEADINGS and entry.verb in verbs.PHYSICAL:
                _add(costs, NOMINAL, 1.5 * (entry.noun not in nouns.NAMED))  # "bends down to drink"
            if before == "and" and lows[at - 3] == "to" and entries[at - 2].verb in verbs.PHYSICAL:
                _add(costs, {Tag.RAN, Tag.THROWN}, 2 * (Tag.RUN in costs))  # "to melt and spread"
            if Tag.RUN in costs:
                costs[Tag.RUN] -= _bare_verb_bonus(lows, entries, at)
            yield costs


def _is_label(text: str, entry: Entry) -> bool:
    """A number after it names and does not count: "Formula 1", "scene 2"."""
    is_noun = entry.costs.get(Tag.NOUN) == 0 and entry.noun not in nouns.AGENTS
    return is_noun and (text.istitle() or entry.noun in ("number", "scene", "shot", "level"))


def _add(costs: Costs, tags: Set[Tag], cost: float) -> None:
    for tag in tags & costs.keys():
        costs[tag] += cost


def _weigh_before(costs: Costs, entry: Entry, low: str, before: Entry) -> None:
    if before.noun in nouns.AGENTS and entry.noun not in nouns.AGENTS:
        _add(costs, NOMINAL | {Tag.ING_ADJECTIVE}, 1.2)  # Agents seldom modify another noun.
        if entry.verb in verbs.MOVEMENT:
            _add(costs, {Tag.RAN}, -1.8)
    elif before.noun in nouns.PLACES and entry.noun in nouns.SCENERY:
        _add(costs, FINITE, 1.5)  # "ocean waves"
    if low in ("he", "she", "they", "we"):
        _add(costs, NOMINAL | {Tag.ADJECTIVE}, 4)
    if low == "then" or (low.endswith("ly") and before.costs.get(Tag.ADVERB) == 0):
        _add(costs, NOMINAL, 3 if low == "then" else 1.5)
    if low == "to" and entry.costs.get(Tag.RUN, 0) >= 3 and entry.verb not in verbs.PHYSICAL:
        _add(costs, {Tag.RUN}, 2)  # "from clear to opaque"
    elif low == "to":
        _add(costs, {Tag.RUN}, -1.8 if entry.verb in verbs.MOVEMENT else -1)
    takes_ing = before.verb in verbs.ING_COMPLEMENT and before.verb not in nouns.ABSTRACT
    if takes_ing or low in _TAKE_GERUND or Tag.BE in before.costs:
        _add(costs, {Tag.RUNNING, Tag.THROWN}, -1.5)
    if before.verb in ("begin", "start", "keep", "continue"):
        _add(costs, NOMINAL if Tag.RUNNING in costs else set(), 3)


def _weigh_after(costs: Costs, entry: Entry, low: str, after: Entry) -> None:
    moves = entry.verb in verbs.MOVEMENT
    if low == "of":
        _add(costs, VERB - {Tag.THROWN}, 2.5)
    elif low == "by":
        _add(costs, {Tag.RAN}, 1.5)
    elif low in BREAKS:
        _add(costs, FINITE, 0.7)
    elif entry.verb in verbs.CAMERA_MOVES and low in verbs.CAMERA_HEADINGS:
        _add(costs, FINITE, -2)
    elif low in HEADINGS or low.endswith("ly"):
        _add(costs, FINITE, -0.7 if moves else -0.3)
    elif any(after.costs.get(tag) == 0 for tag in DETERMINER):
        _add(costs, NOMINAL, 1.5)
    if entry.noun not in nouns.NAMED:
        _add(costs, NOMINAL, 0.5 * moves + 1.0 * low.endswith("ly"))


def _weigh_between(costs: Costs, entry: Entry, before: Entry, after: str) -> None:
    """Between a noun and a function word, the word is that noun's verb or its phrase's head."""
    if after == "of" or entry.verb not in verbs.MOVEMENT:
        return
    if before.noun in nouns.SUBSTANCES and after not in BREAKS:
        _add(costs, {Tag.RUNS}, -2 if after in HEADINGS else -1)
    elif (
        before.noun in nouns.ANIMATE or before.noun == "camera"
    ) and entry.noun not in nouns.NAMED:
        _add(costs, {Tag.RUN}, -3.5)  # Many prompts drop the -s: "the girl turn around".


def _weigh_in_series(costs: Costs, entry: Entry, previous: Entry, after: str) -> None:
    """ "Hops down and pads over" is a series of verbs; "shops and stalls along" is one of nouns."""
    if after in FUNCTION_WORDS and after not in BREAKS and after not in ("of", "and", "are"):
        verbal = entry.verb in verbs.MOVEMENT or after in HEADINGS
        parallel = Tag.NOUNS in previous.costs or entry.noun in nouns.ELEMENTS
        _add(costs, {Tag.RUNS}, (-2.7 if verbal else -1.5) * (0.4 if parallel else 1))


def _weigh_opening(costs: Costs, entry: Entry, low: str, after: Entry) -> None:
    """The first word of a tag, before another content word, most often modifies it."""
    if low in FUNCTION_WORDS or low.endswith("ly"):
        return
    _add(costs, {Tag.RUN, Tag.RAN}, 2.5)  # "spring season"
    scenic = (
        after.noun in nouns.SCENERY or after.noun in nouns.AGENTS or after.noun in ("hair", "fur")
    )
    scenic |= entry.verb in verbs.UNPURPOSED and after.noun not in nouns.BODY
    purpose = after.noun in _NEVER_OBJECTS
    purpose |= costs.get(Tag.ING_ADJECTIVE) == 0 and after.noun not in nouns.AGENTS
    if entry.verb not in _TAKE_OBJECTS and (purpose or (scenic and entry.verb in verbs.MOVEMENT)):
        _add(costs, {Tag.RUNNING}, 4.5)  # "running shoes", "falling petals"


def _in_definite_subject(lows: list[str], at: int) -> bool:
    """What opens with "the" or "her" is prose and not a tag, so a verb is coming."""
    for back in range(at - 2, max(at - 5, -1), -1):
        if lows[back] in FUNCTION_WORDS:
            opens = lows[back - 1] in (".", "as", "while", "\n")
            return opens and lows[back] in ("the", "her", "his", "its")
    return False


def _is_style_term(entry: Entry, before: Entry, after: str) -> bool:
    """An -ing word in "tracking shot" or "soft shading,"."""
    described = before.costs.get(Tag.ADJECTIVE) == 0 or entry.costs.get(Tag.NOUN, 9) < 2
    described &= before.noun not in nouns.NAMED and before.noun not in FUNCTION_WORDS
    return after in ("shot", "angle", "view") or (described and after in BREAKS)


def _is_purpose(entry: Entry, before: Entry, after: Entry) -> bool:
    """The -ing word of "a metal folding chair" or "professional climbing pants"."""
    is_thing = after.noun in nouns.EQUIPMENT and after.noun not in nouns.PLACES
    is_described = before.noun not in nouns.AGENTS and before.noun not in FUNCTION_WORDS
    return is_thing and is_described and Tag.ADVERB not in before.costs and entry.verb != "wear"


def _bare_verb_bonus(lows: list[str], entries: list[Entry], at: int) -> float:
    """A bare verb fits a singular subject in "a herd of deer run" and "wind makes it spin"."""
    before = entries[at - 1].costs
    for back in range(at - 2, max(at - 6, -1), -1):
        if lows[back] in BREAKS:
            break
        if lows[back + 1] == "of" and entries[back].noun in nouns.GROUPS:
            return 2.5 * (Tag.NOUNS in before)
        if entries[back].verb in verbs.BARE_INFINITIVE and entries[at].verb in verbs.PHYSICAL:
            return (
                4.0 if entries[at].verb in verbs.MOVEMENT or lows[at + 1].endswith("ly") else 1.5
            ) * any(before.get(tag) == 0 for tag in (*NOMINAL, Tag.HIM))
    return 0
