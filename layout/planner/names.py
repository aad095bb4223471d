"""Names for planned boxes, which lead back to the same subjects."""

from collections import Counter
from collections.abc import Sequence

from ...prompt.reading import Reading, Subject
from ...prompt.word_forms import CHINESE, forms


def names_of(boxed: Sequence[Subject], reading: Reading) -> list[str]:
    """The noun; with its modifiers if another subject shares it; numbered if that is not enough."""
    numerals = {number.start for number, _ in reading.counts}
    spellings = Counter(subject.noun.text for subject in reading.subjects)
    uses: Counter[str] = Counter()
    for spelling, count in spellings.items():
        uses.update(dict.fromkeys(forms(spelling), count))
    names = []
    for subject in boxed:
        noun = subject.noun
        has_twin = any(uses[form] > 1 for form in forms(noun.text))
        phrase = [w for w in subject.phrase if has_twin and w.start not in numerals and w < noun]
        joint = "" if CHINESE.match(noun.text) else " "
        names.append(joint.join(word.text for word in (*phrase[-3:], noun)))
    total, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name} {seen[name]}" if total[name] > 1 else name)
    return numbered
