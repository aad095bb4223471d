from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from motion_guidance.prompt.cleaning import clean
from motion_guidance.prompt.read import read_prompt

PIECES = """
    a the two 3 her its it they she who that and while as to of from on with is being not left
    right up towards away dog dogs woman hair camera group video street red slowly runs run
    running thrown makes chases zoom waves 's s , . : - ( ) (runs:1.2) <lora:x:1> " 猫 奔跑 ，
"""
salads = st.lists(st.sampled_from([*PIECES.split(), "\n"]), max_size=25).map(" ".join)
prompts = salads | st.text(max_size=60)


@settings(max_examples=400)
@given(prompts, st.sampled_from(["motion", "count"]), st.booleans())
def test_every_word_is_a_listed_span_of_the_prompt(text, target, camera):
    reading = read_prompt(text, target, camera=camera)
    assert all(
        word.text and word.text in clean(text[word.start : word.end]).text for word in reading.words
    )
    assert all(a.end <= b.start for a, b in pairwise(reading.words))
    used = [*reading.motion_words, *(word for word, _ in reading.targets)]
    used += [word for count in reading.counts for word in count]
    for subject in reading.subjects:
        used += [subject.noun, *subject.phrase, *subject.mentions, *subject.verbs]
    assert set(used) <= set(reading.words)
    nouns = {None, *(subject.noun for subject in reading.subjects)}
    assert all({relation.noun, relation.other} <= nouns for relation in reading.relations)


@given(
    st.lists(st.sampled_from(["fox", "robot", "girl", "duck"]), min_size=1, unique=True),
    st.permutations(["swims", "jumps", "dances", "spins"]),
    st.sampled_from([" and ", ", ", " while ", ". ", "\n"]),
    st.sampled_from(["{}", "({}:1.2)", "(({}))"]),
    st.sampled_from([str, str.upper]),
)
def test_clauses_keep_their_verbs_however_written(nouns, verbs, joint, weight, case):
    pairs = list(zip(nouns, verbs, strict=False))
    text = case(joint.join(f"a {noun} {weight.format(verb)}" for noun, verb in pairs))
    assert read_prompt(text).summary()["pairs"] == [list(map(case, pair)) for pair in pairs]
