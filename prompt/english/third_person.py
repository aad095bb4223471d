"""Evidence that "waves" or "drinks" is a verb here, although it is more often a plural."""

from . import noun_classes as nouns
from . import verb_classes as verbs
from .lexicon import Entry
from .objects import OBJECTS
from .tags import BREAKS, FUNCTION_WORDS, HEADINGS, VERB, Tag, wordset

_OBJECTS_BEGIN = wordset("a an the it him her them his its their")
_SERIES = wordset("and , then but")
_SIDES = ("left", "right")
SURE, LIKELY, POSSIBLE = 4.0, 3.0, 1.5


class Story:
    """Follows whether the sentence so far tells what one person or animal does."""

    def __init__(self, lows: list[str], entries: list[Entry]) -> None:
        self.lows, self.entries = lows, entries
        self.has_agent = self.acts = False
        self.commas = 0

    def read(self, at: int) -> None:
        entry, before = self.entries[at], self.entries[at - 1]
        if entry.costs.get(Tag.STOP) == 0:
            self.has_agent = self.acts = False
            self.commas = 0
        elif entry.noun == ",":
            self.commas += self.has_agent
        elif self.has_agent and Tag.RUNS in entry.costs:
            is_verb = entry.costs[Tag.RUNS] <= entry.costs.get(Tag.NOUNS, 9) or _is_doer(before)
            if is_verb or (entry.verb in verbs.MOVEMENT and entry.noun not in nouns.NAMED):
                self.acts = entry.verb not in verbs.STATES
        self.has_agent |= _is_doer(entry)

    def against_noun(self, at: int) -> float:
        """The cost of reading the word as a noun, once the words before it have been read."""
        lows, entry, after = self.lows, self.entries[at], self.lows[at + 1]
        link, is_thing = at - 1 - self._is_manner(at - 1), _is_thing(entry)
        is_physical = entry.verb in verbs.PHYSICAL
        if after in ("of", "are"):
            return 0
        if after in ("open", "shut") and entry.verb in verbs.MOVEMENT and not is_thing:
            return SURE
        follows_verb = lows[link - 1] in HEADINGS or lows[link - 1] == "on" or lows[link] == "but"
        if lows[link] in _SERIES and (self.acts or (self.has_agent and follows_verb)):
            return self._in_series(at, link)
        if lows[at - 1] in _SIDES and lows[at - 3] in ("on", "to", "at"):
            return SURE * (lows[at - 2] == "the" and entry.noun not in ("side", "edge", "corner"))
        awaits_verb = self.has_agent and not self.acts
        if awaits_verb and after in FUNCTION_WORDS and self._ends_description(at, link):
            return LIKELY
        if (
            _is_doer(self.entries[link])
            and is_physical
            and not is_thing
            and after in FUNCTION_WORDS
        ):
            return 2 * (after not in BREAKS or not self.acts)
        if awaits_verb and not is_thing and after in HEADINGS:
            return POSSIBLE * (entry.verb in verbs.MOVEMENT)
        flows = self.entries[link].noun in nouns.SUBSTANCES and is_physical
        return POSSIBLE * self._ends_in_manner(at) + flows

    def _in_series(self, at: int, link: int) -> float:
        """ "Lifts a glass and drinks" is a series of verbs, and "sells nuts and drinks" not."""
        lows, entries, entry, after = self.lows, self.entries, self.entries[at], self.lows[at + 1]
        is_marked = link < at - 1 or lows[link] == "then" or after in _OBJECTS_BEGIN
        if is_marked or self._ends_in_manner(at):
            return SURE
        previous = entries[link - 1 - (lows[link - 1] == ",")].costs
        in_list = Tag.NOUNS in previous and Tag.RUNS not in previous
        in_list |= previous.get(Tag.NOUNS) == 0 and not _is_doer(entries[link - 2])
        is_thing = _is_thing(entry)
        if in_list or (is_thing and entry.verb not in verbs.MOVEMENT and after not in HEADINGS):
            return 0
        leads_verb = after not in FUNCTION_WORDS and not VERB.isdisjoint(entries[at + 1].costs)
        if leads_verb and (is_thing or after.endswith("ing")):
            return 0  # "and leaves fall", ", brakes screeching"
        return 3.5 if entry.verb in verbs.PHYSICAL else POSSIBLE

    def _ends_description(self, at: int, link: int) -> bool:
        """As after "a man on the left side" or "a man, wearing a hat,"."""
        lows = self.lows
        if lows[at - 1] in ("side", "corner") and lows[at - 2] in _SIDES:
            return True
        after_aside = lows[link] == "," and self.commas > 1 and lows[at + 1] not in BREAKS
        return after_aside and not _is_thing(self.entries[at])

    def _is_manner(self, at: int) -> bool:
        return self.lows[at].endswith("ly") and self.entries[at].costs.get(Tag.ADVERB) == 0

    def _ends_in_manner(self, at: int) -> bool:
        return self._is_manner(at + 1) and self.lows[at + 2] in FUNCTION_WORDS


def _is_doer(entry: Entry) -> bool:
    is_agent = entry.noun in nouns.AGENTS and Tag.NOUN in entry.costs
    return is_agent or entry.noun in ("he", "she", "it")


def _is_thing(entry: Entry) -> bool:
    return entry.noun in nouns.NAMED or entry.noun in OBJECTS
