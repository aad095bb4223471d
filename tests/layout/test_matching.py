import pytest

from motion_guidance.layout.matching import assign, check_names, split_by_name
from motion_guidance.layout.model import Box, Keyframe, Track
from motion_guidance.prompt.read import read_prompt
from motion_guidance.prompt.reading import Reading, Subject, Word


def layout(*names):
    return tuple(Track(name, (Keyframe(0, Box(0, 0, 1, 1)),)) for name in names)


def placed(prompt, *names):
    """The names that each subject gets, in the prompt's order."""
    return [[t.name for t in p.tracks] for p in assign(layout(*names), read_prompt(prompt))]


@pytest.mark.parametrize(
    ("prompt", "name", "noun"),
    [
        *(
            ("a black dog runs past a sleeping cat", name, "dog")
            for name in (
                *("DOG", "dogs", "running dog", "Dog 2", "dog_1", "dog A", "the big dog"),
                *("dog running", "dog is barking", "dog on the left", "dog (behind the cat)"),
                *("dog chasing the cat", "dog left", "dog chasing cat"),
            )
        ),
        ("three mice are dancing", "mouse 3", "mice"),
        ("two people are walking", "person", "people"),
        ("two capybaras swim", "capybara", "capybaras"),
        ("a dog chases a ball", "dog's ball", "ball"),
        ("a man in a red hat walks", "man in a red hat", "man"),
        ("a man in a red hat walks", "red hat", "hat"),
        ("a flock of birds is flying", "flock of birds", "birds"),
        ("a tall man passes a tall building", "tall building", "building"),
        ("a (corgi:1.3) runs", "Corgi", "corgi"),
        ("a T-Rex roars", "t-rex", "T-Rex"),
        ("a hot air balloon rises", "hot-air balloon", "balloon"),
        ("a fox", "fox", "fox"),
    ],
)
def test_a_name_finds_its_noun(prompt, name, noun):
    (placement,) = assign(layout(name), read_prompt(prompt))
    assert placement.subject.noun.text == noun


@pytest.mark.parametrize("name", ["小狗", "狗", "奔跑的小狗", "小狗2", "黑色小狗", "小狗在跑"])
def test_chinese_names(name):
    dog, cat = Word(0, 2, "小狗"), Word(3, 4, "猫")
    reading = Reading("小狗和猫", (dog, Word(2, 3, "和"), cat), (), (Subject(dog), Subject(cat)))
    assert [p.subject.noun for p in assign(layout("白猫", name), reading)] == [dog, cat]


def test_a_counted_subject_takes_all_its_boxes():
    names = ["Horse 1", "horse 2", "horses"]
    assert placed("three horses gallop", *names) == [names]


@pytest.mark.parametrize(
    ("prompt", "first", "second"),
    [
        ("a black dog runs and a white dog sits", "black dog", "white dog"),
        ("a black dog runs and a white dog sits", "running dog", "sitting dog"),
        ("a black dog runs and a white dog sits", "black dog", "dog"),
        ("a black dog runs and a white dog sits", "dog", "white dog"),
        ("a black dog runs and a white dog sits", "Dog 1", "Dog 2"),
        ("a black dog runs and a white dog sits", "dog 0", "dog 1"),
    ],
)
def test_namesakes_are_told_apart_in_either_order(prompt, first, second):
    assert placed(prompt, first, second) == placed(prompt, second, first) == [[first], [second]]


def test_a_number_alone_picks_its_subject():
    reading = read_prompt("a dog runs and a dog sits")
    assert assign(layout("dog 2"), reading)[0].subject.verbs[0].text == "sits"


def test_a_word_that_is_no_subject_gets_one():
    words = (Word(0, 3, "red"), Word(4, 8, "kite"), Word(9, 13, "blue"), Word(14, 18, "kite"))
    (placement,) = assign(layout("blue kite"), Reading("red kite blue kite", words))
    assert placement.subject == Subject(words[3])


@pytest.mark.parametrize("name", ["horse", "black horse", "running horse", "dog house", "7", "马"])
def test_a_name_that_the_prompt_lacks_is_refused(name):
    with pytest.raises(ValueError, match=f"'{name}', which is not in the prompt.*Rename"):
        placed("a black dog is running", name)


@pytest.mark.parametrize(
    ("prompt", "named"),
    [
        ("She turns", ["woman"]),
        ("He pats it and it barks", ["old man", "dog"]),
        ("They dance", ["woman", "old man"]),
        ("她转身", ["woman"]),
        ("The dog barks", ["dog"]),
        ("Snow falls", []),
    ],
)
def test_a_pronoun_takes_the_box_that_fits_it(prompt, named):
    boxes, reading = layout("woman", "old man", "dog"), read_prompt(prompt)
    taken, left = split_by_name(boxes, reading)
    assert [track.name for track in taken] == named and {*taken, *left} == set(boxes)
    assert all(placement.subject.verbs for placement in assign(taken, reading))


def test_a_slip_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'elephant'"):
        placed("an elephant walks", "elefant")


def test_of_several_prompts_one_must_have_the_name():
    readings = [read_prompt("a dog runs"), read_prompt("a cat sits")]
    with pytest.raises(ValueError, match="'hen'"):
        check_names(layout("dog", "cat", "hen"), readings)
