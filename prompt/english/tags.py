"""Parts of speech, and the closed classes of words that have them."""

from enum import IntEnum, auto

from ..scene.draft import PLACEHOLDER


class Tag(IntEnum):
    """A part of speech, named after a typical word where that is shorter."""

    A = auto()  # a determiner that needs a singular
    THE = auto()
    MANY = auto()  # a determiner or numeral that needs a plural
    GENITIVE = auto()
    ADJECTIVE = auto()
    ING_ADJECTIVE = auto()  # "a galloping horse"
    NOUN = auto()
    NOUNS = auto()
    HE = auto()
    THEY = auto()
    HIM = auto()
    ADVERB = auto()
    PREPOSITION = auto()
    TO = auto()  # before an infinitive
    AND = auto()
    WHILE = auto()
    WHICH = auto()
    BE = auto()
    MODAL = auto()
    RUNS = auto()
    RUN = auto()
    RAN = auto()
    RUNNING = auto()
    THROWN = auto()
    QUOTATION = auto()
    COMMA = auto()
    STOP = auto()
    IGNORED = auto()


Costs = dict[Tag, float]
"""A word's possible tags, each with about its negative log probability."""

DETERMINER = frozenset({Tag.A, Tag.THE, Tag.MANY})
MODIFIER = frozenset({Tag.ADJECTIVE, Tag.ING_ADJECTIVE})
NOMINAL = frozenset({Tag.NOUN, Tag.NOUNS})
PRONOUN = frozenset({Tag.HE, Tag.THEY, Tag.HIM})
FINITE = frozenset({Tag.RUNS, Tag.RUN, Tag.RAN})
VERB = FINITE | {Tag.RUNNING, Tag.THROWN}
PHRASE_START = DETERMINER | MODIFIER | NOMINAL | PRONOUN


def wordset(words: str) -> frozenset[str]:
    return frozenset(words.split())


def pairset(pairs: str) -> frozenset[tuple[str, ...]]:
    """Two-word terms, with commas between them."""
    return frozenset(tuple(pair.split()) for pair in pairs.split(","))


_UP_TO_TWENTY = """
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty
"""
NUMBERS = {word: value for value, word in enumerate(_UP_TO_TWENTY.split(), start=1)}
NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80}
NUMBERS |= {"ninety": 90, "dozen": 12, "hundred": 100, "thousand": 1000}
BREAKS = wordset(", . ; : ! ? ( ) |") | {"\n"}
HEADINGS = wordset("""
    out up down left right forward back backward backwards around away past across toward
    towards through into onto upward upwards downward downwards along off over from itself
""")
POSSESSIVES = wordset("his her its their my your our whose")
NEGATIONS = wordset("""
    not no never without neither nor cannot don't doesn't didn't isn't aren't wasn't weren't won't
    can't couldn't shouldn't wouldn't mustn't hasn't haven't dont doesnt
""")

_CLASSES: list[tuple[str, Costs]] = [
    ("a an every", {Tag.A: 0}),
    ("another each this", {Tag.A: 0, Tag.HE: 1.5}),
    ("one", {Tag.A: 0, Tag.HE: 1.5, Tag.NOUN: 2.5}),
    ("the his its their my your our no any whose", {Tag.THE: 0}),
    ("her", {Tag.THE: 0, Tag.HIM: 1}),
    ("some", {Tag.THE: 0, Tag.THEY: 1.5}),
    ("all", {Tag.THE: 0.5, Tag.ADVERB: 1, Tag.THEY: 2}),
    ("several many these those few multiple numerous countless", {Tag.MANY: 0, Tag.THEY: 2}),
    ("both", {Tag.MANY: 0, Tag.THEY: 1, Tag.ADVERB: 1}),
    ("other", {Tag.ADJECTIVE: 0, Tag.NOUN: 1}),
    ("he she he's she's", {Tag.HE: 0}),
    ("it something everything nothing what", {Tag.HE: 0, Tag.HIM: 0}),
    ("they we i they're we're i'm", {Tag.THEY: 0}),
    ("you", {Tag.THEY: 0, Tag.HIM: 0}),
    ("him them us me itself himself herself themselves", {Tag.HIM: 0}),
    ("someone somebody everyone nobody", {Tag.NOUN: 0}),
    ("there", {Tag.ADVERB: 0}),
    (
        "of in at with from into onto for toward towards between among amongst amid amidst during "
        "without within upon against atop beside via per despite throughout than versus vs unlike",
        {Tag.PREPOSITION: 0},
    ),
    (
        "on by over under through across along around above below behind beneath beyond near "
        "underneath alongside about past inside outside",
        {Tag.PREPOSITION: 0, Tag.ADVERB: 1},
    ),
    ("up down off out", {Tag.PREPOSITION: 0.3, Tag.ADVERB: 0.3}),
    ("like", {Tag.PREPOSITION: 0}),
    ("to", {Tag.PREPOSITION: 0, Tag.TO: 0}),
    ("and or but & nor", {Tag.AND: 0}),
    ("then", {Tag.ADVERB: 0, Tag.AND: 0.5}),
    ("yet so", {Tag.ADVERB: 0, Tag.AND: 0.5}),
    ("while whilst when where whereas because although though if how whenever", {Tag.WHILE: 0}),
    ("as", {Tag.WHILE: 0, Tag.PREPOSITION: 0.5}),
    ("before after until till since", {Tag.WHILE: 0.5, Tag.PREPOSITION: 0, Tag.ADVERB: 2}),
    ("which who", {Tag.WHICH: 0}),
    ("that", {Tag.WHICH: 0, Tag.A: 1.5, Tag.WHILE: 1.5}),
    ("is are was were am be been being isn't aren't wasn't weren't", {Tag.BE: 0}),
    ("could would should must might shall may cannot can't won't don't doesn't", {Tag.MODAL: 0}),
    ("didn't couldn't shouldn't wouldn't mustn't dont doesnt", {Tag.MODAL: 0}),
    ("hasn't haven't", {Tag.BE: 0}),
    ("neither", {Tag.ADVERB: 0, Tag.THE: 1, Tag.HE: 1.5}),
    ("can will", {Tag.MODAL: 0, Tag.NOUN: 1.5}),
    ("has", {Tag.RUNS: 0, Tag.BE: 1}),
    ("have", {Tag.RUN: 0, Tag.BE: 1}),
    ("had", {Tag.RAN: 0, Tag.BE: 1}),
    ("does", {Tag.RUNS: 0, Tag.MODAL: 0.5}),
    ("do", {Tag.RUN: 0, Tag.MODAL: 0.5}),
    (
        "not never very also just almost always away together apart again too now here often "
        "forth aside ahead meanwhile soon once even only rather quite somewhat instead afterwards "
        "upwards downwards leftwards rightwards forwards backwards sideways outdoors indoors",
        {Tag.ADVERB: 0},
    ),
    (
        "upward downward leftward rightward forward backward outward inward skyward nearby "
        "overhead underwater clockwise counterclockwise still next more most less first alone "
        "upstream downstream uphill downhill head-on headfirst headlong face-to-face side-by-side",
        {Tag.ADVERB: 0, Tag.ADJECTIVE: 0.5},
    ),
    ("left right", {Tag.ADVERB: 0, Tag.ADJECTIVE: 0.5, Tag.NOUN: 0.3}),
    ("back", {Tag.ADVERB: 0, Tag.ADJECTIVE: 1.5, Tag.NOUN: 1, Tag.RUN: 4}),
    ("'s ’s", {Tag.GENITIVE: 0, Tag.BE: 2.5}),
    ("' ’", {Tag.GENITIVE: 0.5, Tag.IGNORED: 1}),
    (", 、 |", {Tag.COMMA: 0}),
    (". ! ? ; 。 …", {Tag.STOP: 0}),
    (": — – /", {Tag.COMMA: 0.3, Tag.STOP: 0}),
    (PLACEHOLDER, {Tag.QUOTATION: 0}),
    ("-", {Tag.COMMA: 0, Tag.IGNORED: 0.5}),
    ("( ) [ ]", {Tag.IGNORED: 0, Tag.COMMA: 1}),
]
FUNCTION_WORDS = {word: costs for words, costs in _CLASSES for word in words.split()}
# A line break may end a sentence, end a tag or only wrap a line.
FUNCTION_WORDS["\n"] = {Tag.STOP: 0, Tag.COMMA: 0, Tag.IGNORED: 1.5}
