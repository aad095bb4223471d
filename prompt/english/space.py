"""Where things go and where they are: directions and relations."""

import re

from ..reading import Bearing, Direction, Relation
from . import noun_classes as nouns
from . import verb_classes as verbs
from .cast import Thing
from .clauses import Action, Clauses
from .objects import OBJECTS
from .phrases import Item, Phrase, low_of, tag_of
from .tagger import Token
from .tags import VERB, Tag, pairset, wordset

_SIDES: dict[str, Direction] = {"left": "left", "right": "right", "top": "up", "bottom": "down"}
_HEADINGS: dict[str, Direction] = {
    stem + ending: stem
    for stem in ("left", "right", "up", "down")
    for ending in ("", "ward", "wards")
} | {"skyward": "up", "uphill": "up", "upstairs": "up", "downhill": "down", "downstairs": "down"}
_OPPOSITE: dict[Direction, Direction] = {
    "left": "right",
    "right": "left",
    "up": "down",
    "down": "up",
}
_POSITIONS: dict[Direction, Bearing] = {
    "left": "left",
    "right": "right",
    "up": "above",
    "down": "below",
}
_PREPOSITIONS: dict[str, Bearing] = {
    **dict.fromkeys(("above", "over", "atop"), "above"),
    **dict.fromkeys(("below", "under", "beneath", "underneath"), "below"),
    **dict.fromkeys(("toward", "towards"), "towards"),
}
_DESTINATIONS: dict[str, Direction] = {
    "sky": "up",
    "ceiling": "up",
    "ground": "down",
    "floor": "down",
}
_FRAME = ("screen", "frame", "image", "picture", "scene", "shot", "video", "view")
_REGIONS = ("side", "edge", "corner", "half", "part", "end", "third", "foreground")
_CORNERS = wordset("top bottom upper lower far screen frame center centre")
_PATHS = wordset("across along through past by toward towards away closer off")
_VIEWER = ("viewer", "lens", "us", "screen", "foreground")
_PASSING = verbs.PHYSICAL - wordset("fly hover float soar glide circle drift levitate")
_RECEDING = pairset("into distance, toward horizon, towards horizon, into background")
_LAUNCHES = pairset("take off, take flight, lift off, blast off")
_FACING = verbs.ON_THE_SPOT | wordset("stare peer angle")
_STAYING = wordset("treadmill place asleep alive feet knees crouch squat position tiptoe")
_COMING = verbs.TRAVEL - wordset("shoot track follow pan zoom dolly") | {"emerge"}
_INTRODUCING = wordset("stand sit lie show feature appear")
_SUPPORTS = wordset("table desk bridge sofa couch bench bed chair board")
"""To be on the left side of one of these is not to be left of it."""
_AIMED = verbs.APPROACH | verbs.FLIGHT | {"stalk", "trail"}
_IN_FRAME = (("left", None), ("right", None), ("centre", None))
_MIDDLE = ("center", "centre", "middle")
_REACH = 14
"""How many items after its verb a direction can stand."""


def find_direction(action: Action, clauses: Clauses) -> None:
    """Set the direction of the action's doers. A stated one outranks that of "rise" or "fall"."""
    lemma, items = action.verb.entry.verb, clauses.items
    stated = None if action.attributive else _stated(action, clauses)
    movers = action.doers
    thrown = clauses.named.get(action.at + 1, [])
    if lemma in verbs.PROPELLING and thrown and not action.attributive:
        movers = thrown
    is_gesture = movers is action.doers and _is_gesture(action, stated, clauses)
    for thing in action.doers:
        if is_gesture or movers is not action.doers:
            thing.gestures.append(action.verb.word)
    for thing in movers:
        thing.travels |= lemma in verbs.TRAVEL and not is_gesture and movers is action.doers
    implied: Direction | None = None
    if lemma in verbs.RISING or (lemma, low_of(items[action.at + 1])) in _LAUNCHES:
        implied = None if lemma == "take" and action.at + 2 in clauses.named else "up"
    elif lemma in verbs.FALLING and low_of(items[action.at + 1]) not in ("asleep", "silent"):
        implied = "down"
    for thing in movers:
        if heading := stated or implied:
            thing.headings[action.verb.word] = heading
            thing.is_placed |= stated in ("left", "right") and not is_gesture
        if stated and not thing.direction_is_stated:
            thing.direction, thing.direction_is_stated = stated, True
        elif not thing.direction:
            thing.direction = implied


def _is_gesture(action: Action, stated: Direction | None, clauses: Clauses) -> bool:
    """Whether the doer stays where it is, although the verb or a direction might say otherwise."""
    lemma, following = action.verb.entry.verb, clauses.items[action.at + 1 : action.at + 5]
    words = [low_of(item) for item in following]
    if lemma in verbs.ON_THE_SPOT or not _STAYING.isdisjoint(words[:3]):
        return True
    if (lemma, words[0]) in _LAUNCHES and not isinstance(following[1], Phrase):
        return False
    if any(_comes_nearer(action.at + step, clauses) for step in (1, 2)):
        return False
    if objects := not action.attributive and clauses.named.get(action.at + 1):
        if lemma in _AIMED:
            return not (objects[0].is_agent or objects[0].is_camera or objects[0].lemma in _VIEWER)
        is_own = objects[0].is_part or objects[0].phrase.is_owned
        return lemma not in verbs.TRAVEL_WITH_OBJECT and (is_own or not stated)
    return lemma in verbs.VAGUE and not stated and _PATHS.isdisjoint(words[:2])


def _stated(action: Action, clauses: Clauses) -> Direction | None:
    items, lemma = clauses.items, action.verb.entry.verb
    travels = lemma in verbs.TRAVEL or lemma in verbs.FLUID
    vertical: Direction | None = None
    origin: Direction | None = None
    for at in range(action.at + 1, min(action.at + _REACH, len(items))):
        item, low, before = items[at], low_of(items[at]), low_of(items[at - 1])
        starts_clause = isinstance(item, Phrase) and item.head.role == "subject"
        if tag_of(item) in VERB or tag_of(item) in (Tag.STOP, Tag.WHILE) or starts_clause:
            break
        side = _side(item)
        is_origin = before == "from" or (before in _FRAME and low_of(items[at - 2]) == "from")
        if side and (is_origin or _leads_to_side(items, at)):
            origin = _OPPOSITE[side]
        elif side and before in ("to", "toward", "towards"):
            if origin or before != "to" or not _landmark(at, clauses):
                return side
        elif low in ("left", "right"):
            is_adverb = tag_of(item) or tag_of(items[at - 1]) in VERB
            is_adverb = is_adverb and (lemma in verbs.PHYSICAL or at == action.at + 1)
            if is_adverb and not (low == "right" and _is_intensifier(items[at + 1])):
                return _HEADINGS[low]
        elif low in ("up", "down"):
            along = any(t.lemma in nouns.PATHS for t in clauses.named.get(at + 1, []))
            both_ways = "and" in (before, low_of(items[at + 1])) and {"up", "down"} <= {
                low_of(near) for near in items[max(at - 2, 0) : at + 3]
            }
            if travels and not along and not both_ways and (lemma, low) not in verbs.NOT_VERTICAL:
                vertical = vertical or _HEADINGS[low]
        elif low == "higher" and travels and isinstance(item, Token):
            vertical = vertical or "up"
        elif low in _HEADINGS:
            return _HEADINGS[low]
        elif travels and before in ("to", "into", "onto", "toward", "towards"):
            vertical = vertical or _DESTINATIONS.get(low)
    return vertical or origin


def _side(item: Item) -> Direction | None:
    """The side that "the left", "the right side" or "the top" names."""
    if isinstance(item, Phrase) and item.lemma in _REGIONS:
        words = [word for token in item.modifiers for word in token.low.split("-")]
        return next((_SIDES[word] for word in reversed(words) if word in _SIDES), None)
    *first, last = low_of(item).split("-")
    return _SIDES.get(last) if set(first) <= _CORNERS else None


def _leads_to_side(items: list[Item], at: int) -> bool:
    return low_of(items[at + 1]) == "to" and _side(items[at + 2]) is not None


def _is_intensifier(following: Item) -> bool:
    """ "Right past the camera" says nothing of a side."""
    return low_of(following) in ("past", "into", "at", "behind", "up", "next", "by")


def _landmark(at: int, clauses: Clauses) -> Thing | None:
    """The tree of "left of a tree". The frame, a room or a street is no landmark."""
    if low_of(clauses.items[at + 1]) != "of" or not clauses.named.get(at + 2):
        return None
    thing = clauses.named[at + 2][0]
    inside = thing.lemma in nouns.PLACES - nouns.LANDMARKS
    inside |= thing.lemma in _SUPPORTS and low_of(clauses.items[at]) in _REGIONS
    return None if thing.lemma in (*_FRAME, *_MIDDLE) or inside else thing


def find_relations(clauses: Clauses) -> list[Relation]:
    relations: list[Relation] = []
    actions = {action.at: action for action in clauses.actions if not action.attributive}
    topic: list[Thing] = []
    fronted: list[tuple[Bearing, Thing | None]] = []
    is_still = False
    for at, item in enumerate(clauses.items):
        if at in actions and actions[at].doers:
            topic = actions[at].doers
        elif isinstance(item, Phrase) and any(t.was_subject for t in clauses.named[at]):
            if item.head.role != "object" or not topic or topic[0].is_abstract:
                topic = clauses.named[at]
        elif isinstance(item, Phrase) and _is_listed(at, clauses):
            topic = clauses.named[at]
        elif tag_of(item) in (Tag.STOP, Tag.WHILE):
            topic = []
        if at in actions:
            is_still = at in clauses.denied or any(
                actions[at].verb.word in t.gestures for t in topic
            )
            is_still |= actions[at].verb.entry.verb in verbs.POSTURES
        if isinstance(item, Phrase) and item.lemma in nouns.ANIMATE:  # "the left dancer"
            sides = [
                _POSITIONS[_SIDES[t.low]] for t in item.modifiers if t.low in ("left", "right")
            ]
            relations += [_relate(t, side, None) for side in sides for t in clauses.named[at]]
        if mutual := _mutual(at, clauses.items):
            if len(topic) == 1:
                topic[0].fewest = 2
            pairs = zip(topic, topic[1:] + topic[:1], strict=True)
            relations += [_relate(thing, mutual, other) for thing, other in pairs]
        elif found := _relation(at, clauses, actions.get(at), topic):
            if found in _IN_FRAME:
                near = _placed_after(at, clauses) or _placed_before(at, clauses)
                topic = near if near and near[0] not in topic else topic
            # To turn or look towards something is not to go there.
            fronted += [found] * (not is_still or found[0] not in ("towards", "away", "follows"))
        if at in actions and actions[at].passive and actions[at].verb.entry.verb in verbs.PURSUIT:
            chasers = clauses.named.get(at + 2, []) if low_of(clauses.items[at + 1]) == "by" else []
            relations += [_relate(c, "follows", t) for c in chasers if c.is_agent for t in topic]
        if topic:
            for kind, other in fronted:
                relations += [_relate(t, kind, other) for t in topic if t is not other]
            fronted = []
    return list(dict.fromkeys(relations))


def _mutual(at: int, items: list[Item]) -> Bearing | None:
    """The kind of "towards each other" or "away from one another"."""
    if not {low_of(item) for item in items[at + 1 : at + 3]} & {"other", "another"}:
        return None
    words = [
        token.word.text.lower()
        for item in items[at - 1 : at + 3]
        for token in (item.tokens if isinstance(item, Phrase) else [item])
    ]
    kinds: dict[str, Bearing] = {"towards": "towards", "toward": "towards", "away from": "away"}
    phrase = re.search(f"({'|'.join(kinds)}) (each other|one another)", " ".join(words))
    return kinds[phrase[1]] if phrase else None


def _is_of_frame(at: int, items: list[Item]) -> bool:
    return low_of(items[at + 1]) != "of" or low_of(items[at + 2]) in _FRAME


def _is_in_depth(at: int, items: list[Item]) -> bool:
    """ "Walks away" or "comes closer", with no thing or side that it goes from or to."""
    verb = items[at - 1]
    if isinstance(verb, Phrase) or (verb.entry.verb, low_of(items[at])) in _LAUNCHES:
        return False
    walks = verb.entry.verb in verbs.TRAVEL - verbs.FLUID
    has_place = isinstance(items[at + 1], Phrase) or low_of(items[at + 1]) in ("from", "to")
    return walks and not has_place and _SIDES.keys().isdisjoint(map(low_of, items[at : at + 3]))


def _comes_nearer(at: int, clauses: Clauses) -> bool:
    """ "Moves closer to the camera", "charges at the lens" or "approaches from the distance"."""
    items, low = clauses.items, low_of(clauses.items[at])
    if low not in ("closer", "at", "from"):
        return False
    lemma = _verb_before(at, clauses)
    if lemma in _FACING or lemma in verbs.PROPELLING - {"move"} or lemma not in _COMING:
        return False
    if low == "from":
        return low_of(items[at + 1]) in ("distance", "afar", "horizon", "background")
    return low_of(items[at + 1 + (low == "closer")]) in ("camera", *_VIEWER)


def _verb_before(at: int, clauses: Clauses) -> str:
    """Its lemma, if only words of manner stand between."""
    for item in reversed(clauses.items[max(at - 3, 0) : at]):
        if isinstance(item, Token) and item.tag in VERB:
            return item.entry.verb
        if tag_of(item) not in (Tag.ADVERB, Tag.ADJECTIVE) and low_of(item) != "straight":
            break
    return ""


def _is_frame_side(at: int, items: list[Item]) -> bool:
    """ "Frame left", "screen right" or "left of frame", after a verb that goes nowhere."""
    item = items[at]
    before = item.tokens[-2:][0].low if isinstance(item, Phrase) else low_of(items[at - 1])
    is_named = before in ("frame", "screen", "camera", "stage") or (
        low_of(items[at + 1]) == "of" and low_of(items[at + 2]) in (*_FRAME, *_MIDDLE)
    )
    verb = next(
        (i for i in items[max(at - 2, 0) : at] if isinstance(i, Token) and i.tag in VERB), None
    )
    return is_named and not (verb and verb.entry.verb in verbs.TRAVEL)


def _is_edge(at: int, items: list[Item]) -> bool:
    """The top of the frame, and not "a red top" or "the top of the cup"."""
    item = items[at]
    is_plain = isinstance(item, Phrase) and (item.lemma in _REGIONS or not item.modifiers)
    return is_plain and _is_of_frame(at, items)


def _is_centre(at: int, items: list[Item]) -> bool:
    item = items[at]
    words = [token.low for token in (item.tokens if isinstance(item, Phrase) else [item])]
    if words[-1] in _MIDDLE:
        is_placed = low_of(items[at - 1]) in ("in", "at", "on", "occupies") or "dead" in words
        return is_placed and (
            _is_of_frame(at, items) or low_of(items[at + 2]) not in nouns.ABSTRACT
        )
    is_stage = words[-1] in ("stage", "frame") and words[0] in _MIDDLE
    return is_stage or words in (["centered"], ["centred"], ["centrally"], ["mid-frame"])


def _placed_before(at: int, clauses: Clauses) -> list[Thing]:
    """It is the girl's place in "shows a girl with a hat on the left"."""
    for place in range(at - 2, max(at - 8, -1), -2):
        if things := [thing for thing in clauses.named.get(place, ()) if _is_placeable(thing)]:
            is_worn = things[0].is_carried or low_of(clauses.items[place - 1]) in ("with", "in")
            if things[0].is_agent or not is_worn or place == at - 2:
                return things
        if low_of(clauses.items[place - 1]) not in ("with", "in", "wearing"):
            break
    return []


def _placed_after(at: int, clauses: Clauses) -> list[Thing]:
    """It is the girl's in "and on the left is a girl" or "the left side shows a girl"."""
    items = clauses.items
    opening = tag_of(items[at - 1 - (tag_of(items[at - 1]) is Tag.PREPOSITION)])
    at += 1 + 2 * (low_of(items[at + 1]) == "of")
    if opening not in (Tag.STOP, Tag.AND, Tag.WHILE, Tag.COMMA) or at + 1 >= len(items):
        return []
    link = items[at]
    is_link = tag_of(link) is Tag.BE or (tag_of(link) is Tag.COMMA and opening is Tag.AND)
    is_link |= isinstance(link, Token) and link.tag in VERB and link.entry.verb in _INTRODUCING
    return [thing for thing in clauses.named.get(at + 1, ()) if is_link and _is_placeable(thing)]


def _is_placeable(thing: Thing) -> bool:
    is_new = thing.phrase.determiner in ("a", "an")
    return thing.is_agent or (is_new and thing.lemma in OBJECTS and not thing.is_part)


def _is_listed(at: int, clauses: Clauses) -> bool:
    """The vase of "a cat on the left and a vase on the right" starts a statement of its own."""
    joined = (
        tag_of(clauses.items[at - 1]) in (Tag.AND, Tag.COMMA)
        or low_of(clauses.items[at - 1]) == "with"
    )
    return joined and any(not t.is_abstract and not t.is_part for t in clauses.named[at])


def _relate(thing: Thing, kind: Bearing, other: Thing | None) -> Relation:
    thing.prominent = True
    thing.is_placed |= kind in ("left", "right", "centre")
    thing.is_placed |= kind == "follows" and thing.is_agent
    if other:
        other.anchors.append(thing)
        other.prominent = other.is_landmark = True
        other.is_placed |= kind in ("left", "right") and not thing.is_abstract
    return Relation(thing.phrase.head.word, kind, other.phrase.head.word if other else None)


def _relation(
    at: int, clauses: Clauses, action: Action | None, topic: list[Thing]
) -> tuple[Bearing, Thing | None] | None:
    items = clauses.items
    if at + 1 >= len(items):
        return None
    low, before = low_of(items[at]), low_of(items[at - 1])
    if _is_centre(at, items):
        return "centre", None
    if side := _side(items[at]):
        other = _landmark(at, clauses)
        phrase = items[at]
        is_own = isinstance(phrase, Phrase) and phrase.is_owned  # "to his left"
        if is_own or (side in ("up", "down") and not other and not _is_edge(at, items)):
            return None
        if before == "to" and _verb_before(at - 1, clauses) in _FACING:
            return None
        if _placed_after(at, clauses) and not other and before not in ("from", "toward", "towards"):
            return _POSITIONS[side], None
        arrives = before == "to" and not other and any(thing.moves for thing in topic)
        placed = before in ("on", "at", "in", "to", "occupies") and not arrives
        placed |= _is_frame_side(at, items) and before not in ("from", "to", "toward", "towards")
        if placed or (other and before not in ("from", "to", "toward", "towards")):
            return _POSITIONS[side], other
        return None
    if (before, low) in _RECEDING or (low in ("away", "off") and _is_in_depth(at, items)):
        return "away", None
    if (low == "closer" and _is_in_depth(at, items)) or _comes_nearer(at, clauses):
        return "towards", None
    if low == "overhead" and tag_of(items[at - 1]) in VERB:
        return "above", None
    kind = _PREPOSITIONS.get(low)
    verb = items[at - 1]
    if low in ("over", "under") and isinstance(verb, Token) and verb.entry.verb in _PASSING:
        return None  # To leap over a thing is not to stay above it.
    if (before, low) == ("away", "from"):
        kind = "away"
    elif action and not action.passive:
        lemma = action.verb.entry.verb
        kinds: dict[Bearing, frozenset[str]] = {
            "follows": verbs.PURSUIT,
            "towards": verbs.APPROACH,
            "away": verbs.FLIGHT,
        }
        kind = next((kind for kind, lemmas in kinds.items() if lemma in lemmas), None)
        at += low_of(items[at + 1]) in ("after", "from")
    others = clauses.named.get(at + 1)
    if kind in ("towards", "away") and low_of(items[at + 1]) in _VIEWER:
        return kind, None
    if not kind or not others or others[0].is_abstract or others[0].is_part:
        return None
    is_setting = others[0].lemma in nouns.SCENERY - nouns.LANDMARKS
    return None if is_setting else (kind, others[0])
