"""A prompt cut into the pieces that the editor draws, so that the browser counts no offsets."""

from .reading import Reading, Word

Piece = dict[str, object]


def pieces(reading: Reading) -> list[Piece]:
    """Their texts join to the prompt. A word has its span; a subject and its verbs, one `group`."""
    roles: dict[Word, Piece] = {word: {"strength": gain} for word, gain in reading.targets}
    ties = [(s.noun, s.name_for(verb), verb) for s in reading.subjects for verb in s.verbs]
    ties += [(noun, noun, number) for number, noun in reading.counts if number in roles]
    # Actors first, in the order of a plan's boxes, so that both get the same colours.
    actors = [s.noun for s in reading.subjects if s.kind == "actor"]
    nouns = dict.fromkeys([*actors, *(noun for noun, _, _ in ties)])
    groups = {noun: index for index, noun in enumerate(nouns)}
    owners: dict[Word, list[str]] = {}
    for noun, name, word in ties:
        roles.setdefault(name, {}).update(group=groups[noun], is_subject=True)
        roles.setdefault(word, {}).setdefault("group", groups[noun])
        roles[word]["of"] = owners.setdefault(word, [])
        owners[word].append(name.text)
    for word, time in reading.times().items():
        if time != (0, 1):
            roles.setdefault(word, {})["time"] = time

    # A typed word may cut the text otherwise than the reader did, and then it comes first.
    starts: dict[int, Word] = {}
    taken: set[int] = set()
    for word in (*roles, *reading.words):
        if taken.isdisjoint(span := range(word.start, word.end)):
            taken.update(span)
            starts[word.start] = word
    result: list[Piece] = []
    end = 0
    for word in sorted(starts.values()):
        result.append({"text": reading.text[end : word.start]})
        end = word.end
        text = reading.text[word.start : end]
        result.append({"text": text, "span": [word.start, end], **roles.get(word, {})})
    result.append({"text": reading.text[end:]})
    return [piece for piece in result if piece["text"]]
