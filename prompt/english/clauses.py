"""Walking through a prompt's clauses to find who does what."""

from dataclasses import dataclass, field

from . import noun_classes as nouns
from . import verb_classes as verbs
from .cast import Cast, Thing
from .negation import denied
from .phrases import Item, Phrase, low_of, tag_of
from .presence import is_offstage
from .tagger import Token
from .tags import FINITE, VERB, Tag

_LARGEST_GROUP = 12
_BESIDE = ("beside", "behind", "near", "opposite", "to", "before", "alongside")
_PLACES = ("left", "right", "middle", "center", "centre")
_BECOMING = ("turn", "transform", "morph", "change", "mutate", "evolve", "shapeshift")
_REPLACING = ("replace", "remove", "erase", "reflect")
_PRESENTING = ("show", "feature", "depict", "capture", "reveal", "showcase", "see")


@dataclass
class Action:
    """A verb with the things that do it."""

    at: int
    """Its place among the items."""
    verb: Token
    doers: list[Thing]
    passive: bool = False
    attributive: bool = False
    is_unattached: bool = False
    """It opens a tag or a sentence, so its doers are a guess."""


@dataclass
class _Sentence:
    """What the sentence that is being read has had so far."""

    subject: list[Thing] = field(default_factory=list)
    """Of the clause that we are in."""
    subject_at: int = 0
    has_verb: bool = False
    main: list[Thing] = field(default_factory=list)
    """The latest subject that had a finite verb."""
    waiting: list[Thing] = field(default_factory=list)
    """The first subject that has had none: "a woman, her hair wet, walks"."""
    last_action: Action | None = None
    orphans: list[Action] = field(default_factory=list)


class Clauses:
    """Reads the items into a `cast`, its `actions`, and the things `named` by each phrase."""

    def __init__(self, items: list[Item]) -> None:
        self.items = items
        self.cast = Cast()
        self.actions: list[Action] = []
        self.named: dict[int, list[Thing]] = {}
        self.denied = denied(items)
        tags = [tag_of(item) for item in items]
        self.is_in_present = tags.count(Tag.RUNS) > tags.count(Tag.RAN)
        self._owners: dict[int, list[Thing]] = {}
        self._now = _Sentence()
        for at, item in enumerate(items):
            if isinstance(item, Phrase):
                self._phrase(at, item)
            elif item.tag in VERB or item.tag in (Tag.BE, Tag.MODAL):
                self._verb(at, item)
            elif item.tag is Tag.STOP:
                self._end_sentence()
        self._adopt_orphans()

    def _adopt_orphans(self) -> None:
        """A prompt in sections may give its action first, and later a subject with no verb."""
        busy = {thing for action in self.actions for thing in action.doers}
        idle = [t for t in self.cast.things if t.is_agent and t.was_subject and t not in busy]
        for action in self.actions:
            if not action.doers and action.verb.entry.verb not in verbs.CAMERA_MOVES:
                action.doers = idle[:1]

    def before(self, at: int) -> int:
        """The place of the item before this one, passing over adverbs. -1 is the last stop."""
        at -= 1
        while at >= 0 and tag_of(self.items[at]) is Tag.ADVERB:
            at -= 1
        return at

    def reached(self, at: int) -> list[Thing]:
        """What the phrase names and whose it is: to touch a horse's neck is to touch the horse."""
        things = self.named.get(at, [])
        is_part = any(thing.is_part or thing.lemma in ("back", "side", "lap") for thing in things)
        return things + self._owners[at] if is_part else things

    def _phrase(self, at: int, phrase: Phrase) -> None:
        now = self._now
        if self._is_apposition(at, phrase):
            now.subject = self.named[at] = now.waiting
            self._owners[at] = []
            now.subject[0].mentions.append(phrase.head.word)
            return
        role = "object" if self._goes_on_describing(at, phrase) else phrase.head.role
        if (
            not now.subject
            and tag_of(self.items[at - 1]) is Tag.COMMA
            and phrase.lemma in nouns.ANIMATE
        ):
            role = "subject"  # "Beside her, a man with a beard smiles"
        doers = now.last_action.doers if now.last_action else now.subject
        self._owners[at] = self.cast.owner_of(phrase, doers if role == "object" else [])
        things = self.cast.meet(phrase, now.subject if role != "subject" else [], self._side(at))
        self.named[at] = things
        for thing in things:
            if thing.phrase is phrase:
                thing.is_offstage |= at in self.denied or is_offstage(self.items, at)
                thing.is_offstage |= self._renames(at, thing) or self._is_replaced(at)
                thing.is_offstage |= at - 1 in self.denied and not phrase.determiner
                thing.is_shown = self._is_shown(at)
                thing.is_described = low_of(self.items[at + 1]) in ("in", "with")
        for token in phrase.modifiers:
            if token.tag is Tag.ING_ADJECTIVE:
                self.actions.append(Action(at, token, things, attributive=True))
        if role == "co-subject" and len(now.subject) < _LARGEST_GROUP:
            joined = [*self._listed_before(now.subject), *now.subject, *things]
            if now.waiting is now.subject or now.waiting[:1] == joined[:1]:
                now.waiting = joined
            now.subject = joined
            for thing in joined:
                thing.partners = joined
                thing.was_subject = thing.prominent = True
        elif role == "subject" or self._is_content(at, now.subject):
            self._new_subject(things, replaces=role != "subject")
            now.subject_at = at
        elif self._is_content(at, self.named.get(at - 2, [])):
            container = self.named[at - 2][0]
            container.is_container = True
            for thing in things:
                thing.prominent = container.prominent
        elif self._is_acted_on(at):
            carried = now.last_action and now.last_action.verb.entry.verb in verbs.CARRYING
            for thing in things:
                thing.prominent |= bool(phrase.determiner) or phrase.is_plural or thing.is_agent
                thing.is_carried |= bool(carried) and not thing.was_subject

    def _is_apposition(self, at: int, phrase: Phrase) -> bool:
        """Is this the man of "the chef, a bearded man, stirs"?"""
        now = self._now
        if len(now.waiting) != 1 or now.last_action or phrase.determiner not in ("a", "an"):
            return False
        before, after = (tag_of(self.items[place]) for place in (at - 1, at + 1))
        known, subject = now.waiting[0], self.items[now.subject_at]
        is_definite = isinstance(subject, Phrase) and subject.determiner == "the"
        is_alike = phrase.lemma in (nouns.PEOPLE if known.is_person else nouns.ANIMALS)
        is_aside = before is Tag.COMMA and after is not Tag.AND
        is_single = after is Tag.COMMA and tag_of(self.items[at + 2]) is Tag.RUNS
        return is_aside and (is_definite or is_single) and is_alike and known.is_animate

    def _goes_on_describing(self, at: int, phrase: Phrase) -> bool:
        """Is this the cap of "a man with a beard and a cap smiles", who still awaits his verb?"""
        now = self._now
        if not now.waiting or not now.waiting[0].is_animate or now.main or now.has_verb:
            return False
        previous = self.items[at - 2 - (tag_of(self.items[at - 2]) is Tag.COMMA)]
        is_object = isinstance(previous, Phrase) and previous.head.role == "object"
        is_listed = is_object and tag_of(self.items[at - 1]) is Tag.AND
        is_agent = phrase.lemma in nouns.ANIMATE or phrase.lemma in nouns.VEHICLES
        if is_listed and not is_agent and not phrase.is_pronoun:
            now.subject = now.waiting
            return True
        return False

    def _is_shown(self, at: int) -> bool:
        """Is this the dancer of "a poster showing a dancer" or "a picture of a dancer"?"""
        before = self.items[at - 1]
        return isinstance(before, Token) and (
            before.low == "of" or before.entry.verb in _PRESENTING
        )

    def _is_replaced(self, at: int) -> bool:
        """It is taken away, only reflected, or what another thing turns into."""
        before = self.items[at - 1]
        if low_of(before) == "into" and (last := self._now.last_action):
            # Later words for a namesake mean the new form, which must then keep its box.
            is_namesake = self.named[at][0].lemma in (t.lemma for t in self.cast.things[-9:-1])
            return last.verb.entry.verb in _BECOMING and not is_namesake
        return isinstance(before, Token) and before.entry.verb in _REPLACING

    def _side(self, at: int) -> str:
        following = [low_of(item) for item in self.items[at + 1 : at + 3]]
        is_placed = following[0] in ("on", "at", "in") and following[-1] in _PLACES
        return following[-1] if is_placed else ""

    def _renames(self, at: int, thing: Thing) -> bool:
        """Is this the man of "he is an old man"?"""
        link = tag_of(self.items[self.before(at)])
        subject_at = self.before(self.before(at))
        if link is Tag.BE and low_of(self.items[subject_at - 1]) not in _BESIDE:
            subject = self.named.get(subject_at, [])
            return thing.is_animate and any(other.is_animate or other.lives for other in subject)
        return False

    def _listed_before(self, subject: list[Thing]) -> list[Thing]:
        """The dog of "a dog, a cat and a horse": things of one sort, with only commas between."""
        listed: list[Thing] = []
        at = self._now.subject_at
        while len(listed) < _LARGEST_GROUP and len(subject) == 1:
            at -= 1 + (tag_of(self.items[at - 1]) is Tag.COMMA)
            things = self.named.get(at, [])
            is_alike = (
                things and things[0].was_subject and things[0].is_agent == subject[0].is_agent
            )
            if tag_of(self.items[at + 1]) is not Tag.COMMA or not is_alike or things[0].is_abstract:
                break
            listed = things + listed
        return listed

    def _new_subject(self, things: list[Thing], replaces: bool) -> None:
        now = self._now
        if replaces:
            for container in now.subject:
                container.is_container = True
        better = any(t.is_agent for t in things) and not any(t.is_agent for t in now.waiting)
        if not now.waiting or replaces or better:
            now.waiting = things
        now.subject, now.has_verb = things, False
        for thing in things:
            thing.was_subject = True
            thing.prominent |= thing.is_agent or bool(thing.phrase.determiner) or replaces

    def _is_content(self, at: int, containers: list[Thing]) -> bool:
        """Is this the dog of "a video of a dog", or the wolves of "a pack of wolves"?"""
        if not containers or self.named.get(at - 2) != containers[-1:]:
            return False
        container = containers[-1]
        holds = container.lemma in nouns.GROUPS or container.lemma in nouns.PICTURES
        return holds and low_of(self.items[at - 1]) == "of" and bool(self.named[at])

    def _is_acted_on(self, at: int) -> bool:
        before = self.items[self.before(at)]
        if tag_of(before) is Tag.BE:
            return not self._now.subject  # "there is a vase"
        if not isinstance(before, Token) or before.tag not in VERB:
            return False
        return before.entry.verb not in verbs.STATES or before.entry.verb in _PRESENTING

    def _verb(self, at: int, verb: Token) -> None:
        now, before = self._now, self.before(at)
        link = tag_of(self.items[before])
        last, in_prose = now.last_action, bool(now.main) and verb.tag is not Tag.RUN
        finite = verb.tag in FINITE or verb.tag in (Tag.BE, Tag.MODAL)
        if last and (link in (Tag.BE, Tag.MODAL) or link in VERB) and self._chains(verb, link):
            doers = last.doers
        elif link is Tag.TO:
            doers = self._infinitive_doers(before)
        elif link is Tag.WHICH:
            doers = self._antecedent(before) or now.subject
        elif link is Tag.AND and last and self._coordinates(last.verb, verb):
            doers = last.doers
        elif finite:
            doers = self._finite_doers(verb, before)
        elif before in self.named:
            doers = self._participle_doers(at, verb, before)
        elif link is Tag.COMMA or link is Tag.WHILE or not now.subject:
            doers = self._topic(verb)
        else:
            doers = last.doers if last and last.verb.tag is not Tag.THROWN else now.subject
        passive = verb.tag is Tag.THROWN and not (
            link is Tag.BE and low_of(self.items[before]) in ("has", "have", "had")
        )
        opens = link is Tag.STOP or (link is Tag.COMMA and not in_prose)
        action = Action(at, verb, doers, passive, is_unattached=opens)
        self.actions.append(action)
        for thing in doers:
            thing.lives |= (
                verb.entry.verb in verbs.OF_CREATURES and not passive and thing.is_unclassified
            )
        if not doers:
            now.orphans.append(action)
        now.last_action = action
        now.has_verb |= not passive and verb.entry.verb != "wear"

    @staticmethod
    def _chains(verb: Token, link: Tag | None) -> bool:
        """Is the verb part of the one before it, as in "is running" or "keeps running"?"""
        return verb.tag not in FINITE or link is Tag.MODAL

    @staticmethod
    def _coordinates(first: Token, second: Token) -> bool:
        return first.tag is second.tag

    def _finite_doers(self, verb: Token, before: int) -> list[Thing]:
        now = self._now
        link = tag_of(self.items[before])
        if link in (Tag.COMMA, Tag.AND) and now.subject is not now.main:
            if link is Tag.COMMA and now.waiting and not (now.main and now.waiting[0].is_part):
                now.subject = now.waiting
            else:
                now.subject = now.main or now.subject
        elif self.named.get(before) and now.has_verb and self._follows_object(before):
            return self.named[before]  # "watches a dog run", or a missing comma
        elif link in (Tag.COMMA, Tag.AND) and not _agrees(verb, now.subject):
            return self.cast.latest_agent() or now.subject
        doers = now.main = now.subject
        if now.waiting is doers:
            now.waiting = []
        for orphan in now.orphans:
            orphan.doers = doers
        now.orphans = []
        return doers

    def _follows_object(self, before: int) -> bool:
        verb = self.items[before - 1]
        causative = isinstance(verb, Token) and verb.entry.verb in verbs.BARE_INFINITIVE
        return causative or self._now.subject is self._now.main

    def _infinitive_doers(self, to: int) -> list[Thing]:
        last = self._now.last_action
        if not last:
            return self._now.subject
        if last.verb.entry.verb in verbs.OBJECT_CONTROL and self.named.get(last.at + 1):
            return self.named[last.at + 1]
        return last.doers

    def _antecedent(self, which: int) -> list[Thing]:
        at = which - 1 - (tag_of(self.items[which - 1]) is Tag.COMMA)
        things = self.named.get(at, [])
        if low_of(self.items[which]) == "who" and not any(t.is_animate for t in things):
            return self.cast.latest_person() or things
        return things

    def _participle_doers(self, at: int, verb: Token, before: int) -> list[Thing]:
        """After a noun: is it that noun's ("a balloon drifting") or the subject's?"""
        now, things = self._now, self.named[before]
        if not things:
            return now.subject
        thing, lemma = things[0], verb.entry.verb
        if thing in now.subject:
            is_worn = thing.lemma in nouns.CLOTHES and lemma not in verbs.FLUID
            return (is_worn and self.cast.latest_agent()) or now.subject
        if tag_of(self.items[before - 1]) is Tag.BE and not thing.phrase.determiner:
            return now.subject or things  # "is ice skating"
        owner = now.last_action.doers if now.last_action and now.has_verb else now.subject
        if not any(t.is_agent or not t.is_abstract for t in owner):
            is_detail = thing.is_part and not thing.phrase.is_owned
            return (is_detail and self.cast.latest_agent()) or things
        preposition = low_of(self.items[self.before(before)])
        if verb.tag is Tag.THROWN:
            return things
        if thing.is_agent:
            ridden = preposition in ("on", "in") and any(t.is_animate for t in owner)
            return owner if ridden and not thing.is_animate else things
        if thing.is_abstract or not any(t.is_agent for t in owner):
            return owner if thing.is_abstract or thing.lemma in nouns.PLACES else things
        has_object = isinstance(self.items[at + 1], Phrase)
        if preposition == "with" and now.has_verb:
            return things
        if thing.lemma in nouns.PLACES:
            return owner
        fluid = lemma in verbs.FLUID and not has_object
        if thing.is_part or not now.has_verb:
            loose = thing.lemma in nouns.ELEMENTS or thing.phrase.is_owned or preposition == "with"
            loose |= thing.lemma in nouns.BODY and thing.phrase.determiner == "a"
            return things if fluid and loose and lemma not in ("dance", "move") else owner
        return things if fluid or not has_object else owner

    def _topic(self, verb: Token) -> list[Thing]:
        """Whom a participle after a comma describes."""
        now = self._now
        for things in (now.main, now.subject, now.waiting):
            if any(thing.is_agent or thing.is_camera for thing in things):
                return things
        for things in (now.main, now.subject, now.waiting):
            if any(not thing.is_abstract and not thing.is_part for thing in things):
                return things
        return (now.subject and self.cast.latest_agent()) or now.main

    def _end_sentence(self) -> None:
        for orphan in self._now.orphans:
            if orphan.verb.entry.verb not in verbs.CAMERA_MOVES:
                orphan.doers = self.cast.latest_agent() or self._now.subject
        self._now = _Sentence()
        self.cast.sentence += 1


def _agrees(verb: Token, things: list[Thing]) -> bool:
    return verb.tag is not Tag.RUNS or not any(thing.phrase.is_plural for thing in things)
