"""How a scene is put into words."""

from collections.abc import Sequence
from random import Random

from .world import VERBS, Group

COUNT_WORDS = {2: "two", 3: "three"}
SIDES = {-1: "left", 1: "right"}
# By the number of actions. The numbers are the actions' places in time.
ORDERS = {
    2: (
        "{subject} {0}, then {1}",
        "{subject} {0} and then {1}",
        "first {subject} {0}, then it {1}",
        "{subject} {0} before it {1}",
        "{subject} {1} after it {0}",
        "after {subject} {0}, it {1}",
        "before {subject} {1}, it {0}",
    ),
    3: (
        "{subject} {0}, then {1}, and finally {2}",
        "first {subject} {0}, then it {1}, and finally it {2}",
        "{subject} {0}, then {1}, then {2}",
        "after {subject} {0}, it {1}, and finally it {2}",
        "{subject} {1} after it {0}, and finally it {2}",
        "{subject} {0} before it {1}, then it {2}",
    ),
}
OPENINGS = (
    "Cinematic wide shot",
    "A realistic nature documentary",
    "High quality video",
    "In warm evening light",
    "Vintage film look",
    "On a quiet, misty morning",
)
STYLES = (
    "soft natural lighting",
    "shallow depth of field",
    "highly detailed",
    "rich colors",
    "golden hour",
    "sharp focus",
    "35mm film grain",
    "4k",
    "a calm and peaceful mood",
    "muted pastel tones",
    "professional photography",
    "high contrast",
    "long soft shadows",
    "an overcast sky",
    "beautiful composition",
    "realistic textures",
)


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith("x") else "s")


def clause(group: Group, style: int, order: int) -> str:
    several = group.count > 1
    subject = f"{'the' if style == 3 else 'a'} {group.noun}"
    if several:
        subject = f"{COUNT_WORDS[group.count]} {plural(group.noun)}"
    if group.then:
        wordings = ORDERS[len(group.verbs)]
        actions = (VERBS[verb].present for verb in group.verbs)
        return wordings[order % len(wordings)].format(*actions, subject=subject)
    action = f"{'are' if several else 'is'} {group.verb}"
    if style == 1:
        action = VERBS[group.verb].present[: -1 if several else None]
    elif style == 2:
        action = group.verb
    return f"{subject} {action}" + (f" to the {SIDES[group.heading]}" if group.heading else "")


def caption(
    groups: Sequence[Group],
    ground: str | None = None,
    style: int = 0,
    order: int = 0,
    pan: int | None = None,
) -> str:
    """Style 0 is "a dog is running", 1 "a dog runs", 2 "a dog running", 3 "the dog is running".

    `order` picks a sequence's wording. `pan` is -1 for left, 1 for right and 0 for a still camera.
    """
    joint = ", while " if any(group.then for group in groups) else " and "
    text = joint.join(clause(group, style, order) for group in groups)
    if ground:
        text += f" on the {ground}"
    if pan is not None:
        text += f", the camera pans {SIDES[pan]}" if pan else ", static camera"
    return text


def embellish(text: str, rng: Random, styles: int) -> str:
    """A long caption: the same scene among words that change nothing in it."""
    tail = ", ".join(rng.sample(STYLES, styles))
    return f"{rng.choice(OPENINGS)}, {text}. {tail.capitalize()}."
