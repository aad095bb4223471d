import subprocess
import sys
from time import process_time
from timeit import timeit

import pytest

from motion_guidance.prompt.llm.read import read_with
from motion_guidance.prompt.read import MAX_CHARACTERS, read_prompt


def summary(text, **options):
    return read_prompt(text, **options).summary()


def joined(text, field):
    return " ".join(">".join(item) for item in summary(text)[field])


def kinds(text):
    return {subject.noun.text: subject.kind for subject in read_prompt(text).subjects}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A gorilla boxes in a gym", "boxes"),
        ("two toy boxes on a shelf", ""),
        ("Maple leaves swirl over a swimming pool", "swirl"),
        ("The ferry leaves the harbor", "leaves"),
        ("Hiking boots beside a rocking chair", ""),
        ("a galloping zebra and falling snow", "galloping falling"),
        ("A fox sits and watches, wearing a scarf", ""),
        ("A heron stands up and flies away", "stands flies"),
        ("masterpiece, soft shading, tracking shot, award winning, ray tracing", ""),
        ("A GOAT CLIMBS A LADDER", "CLIMBS"),
        ("the boy turn around and jump", "turn jump"),
        ("The sailor walked to the mast and climbed it", "walked climbed"),
        ("A vase is knocked off a shelf covered in dust", "knocked"),
        ("A statue, not moving, while pigeons land", "land"),
        ('A poster that says "Keep Running" flaps', "flaps"),
        ("A road winds through the hills", ""),
        ("an otter, slow zoom", "zoom"),
        ("", ""),
        ("The camera does not pan or zoom.", ""),
        ("She stands still without walking, talking or turning.", ""),
        ("Nobody moves, no cars pass, no jump cuts, never a slow zoom", ""),
        ("He doesn't run or jump, but waves.", "waves"),
        ("Instead of running, she walks without looking back, waving", "walks waving"),
        ("A man without a hat runs and never stops laughing", "runs laughing"),
        ("Nothing else in the room moves. The car doesn't stop, turn or slow down.", ""),
        ("No warping, flickering, melting. Do not let the dog run.", ""),
        ("A woman smiles and waves.", "smiles waves"),
        ("The man on the left dances.", "dances"),
        ("A goat hops off a wall, lands softly, and drinks slowly", "hops lands drinks"),
        ("Mist swirls, evoking mystery and carving depth into the scene", "swirls"),
        ("A man sings. His voice climbs.", "sings"),
        ("Keep the kite from spinning. The cat is not seen jumping.", ""),
        ("Guard: Stop running! A monk bows by a sign reading KEEP MOVING", "bows"),
        ("Moonlight falls on a slate with writing on it, mind-bending", ""),
        ("Her head is tilted, giving the impression of calm", ""),
        ("As they leap, a deer bends down to drink", "leap bends drink"),
        ("The heat causes the wax to melt and spread out", "melt spread"),
    ],
)
def test_motion_words(text, expected):
    assert summary(text)["motion_words"] == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a dog running and a cat sitting", "dog>running cat>sitting"),
        ("A boy and a goat race", "boy>race goat>race"),
        ("A flock of geese lands", "geese>lands"),
        ("A video of a seal diving", "seal>diving"),
        ("A cat chases a feather drifting by", "cat>chases feather>drifting"),
        ("A man in a green coat running", "man>running"),
        ("A nun, her veil fluttering, walks", "nun>walks veil>fluttering"),
        ("A girl pats a pony. It snorts and she laughs.", "girl>pats girl>laughs pony>snorts"),
        ("A coach teaches a boy to dive", "coach>teaches boy>dive"),
        ("Leaping a fence, the deer escapes", "deer>Leaping deer>escapes"),
        ("A monk is rope skipping", "monk>skipping"),
        ("1girl, solo, blue eyes, dancing", "1girl>dancing"),
        ("A pug dressed as a pirate digs", "pug>digs"),
    ],
)
def test_pairs(text, expected):
    assert joined(text, "pairs") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A crab scuttles from right to left", "crab>left"),
        ("A crab enters from the left", "crab>right"),
        ("A dog runs left and a cat walks to the right", "dog>left cat>right"),
        ("A lantern rises while a stone sinks", "lantern>up stone>down"),
        ("A boy kicks a ball to the right", "ball>right"),
        ("A man walks down the street", ""),
        ("A man waves his left hand", ""),
        ("A frog bounces up and down", ""),
    ],
)
def test_directions(text, expected):
    assert joined(text, "directions") == expected


def test_counts_leave_out_ages_and_durations():
    text = "three brown horses and 2 riders, a 30 year old man, 5 seconds, 24 fps, Formula 1 car"
    reading = read_prompt(text, target="count")
    assert joined(text, "counts") == "three>horses 2>riders"
    assert [word.text for word, _ in reading.targets] == ["three", "2"]
    horses = reading.subjects[0]
    assert (horses.count, [word.text for word in horses.phrase]) == (3, ["three", "brown"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a cat to the left of a vase", [("cat", "left", "vase")]),
        ("a hen on the left, a pig on the right", [("hen", "left", None), ("pig", "right", None)]),
        ("On the right, a boy waves", [("boy", "right", None)]),
        ("a kite flying above a cow", [("kite", "above", "cow")]),
        ("a calf walks towards a tractor", [("calf", "towards", "tractor")]),
        ("a mouse runs away from a cat", [("mouse", "away", "cat")]),
        ("a dog chases a ball", [("dog", "follows", "ball")]),
        ("a dog runs to the left under a blue sky", []),
    ],
)
def test_relations(text, expected):
    found = read_prompt(text).relations
    assert [(r.noun.text, r.kind, r.other and r.other.text) for r in found] == expected


def test_kinds_of_subject():
    text = "A woman holding a cup kicks a ball on the beach, her hair flowing. The camera pans."
    assert kinds(text) == {
        "woman": "actor",
        "cup": "part",
        "ball": "actor",
        "beach": "scenery",
        "hair": "part",
        "camera": "camera",
    }
    assert kinds("green pear, wooden table, 8k") == {"pear": "actor", "table": "scenery"}


def test_later_names_are_mentions_of_one_subject():
    text = "A beagle puppy barks. The dog spins, then it rolls."
    (puppy,) = read_prompt(text).subjects
    assert [word.text for word in puppy.mentions] == ["dog", "it"]
    assert joined(text, "pairs") == "puppy>barks dog>spins dog>rolls"


def test_adjectives_tell_namesakes_apart():
    text = "A red car and a blue car. The red car drives left, the blue car drives right."
    found = [(s.phrase[0].text, s.direction) for s in read_prompt(text).subjects]
    assert found == [("red", "left"), ("blue", "right")]


def test_markup_is_not_read_as_words():
    text = r"a ((fox)) (runs:1.3) \(fast\), <lora:jumping:0.8> embedding:flying"
    reading = read_prompt(text)
    assert reading.text == text
    assert [word.text for word in reading.words] == ["a", "fox", "runs", "fast"]
    assert [word.text for word in reading.motion_words] == ["runs"]


def test_camera_moves_can_be_left_out():
    text = "A car zooms past as the camera pans left, tilt up"
    assert summary(text)["motion_words"] == ["zooms", "pans", "tilt"]
    assert summary(text, camera=False)["motion_words"] == ["zooms"]
    assert summary(text, camera=False)["pairs"] == [["car", "zooms"]]
    assert summary(text, camera=False, words="+pans")["motion_words"] == ["zooms", "pans"]


def test_leaving_out_the_camera_keeps_the_way_towards_it():
    text = "a dog runs towards the camera as the camera pans"
    by_model, _ = read_with(lambda _: '["runs", "pans"]', text, camera=False)
    assert by_model == read_prompt(text, camera=False)
    assert [(r.noun.text, r.kind) for r in by_model.relations] == [("dog", "towards")]


def test_mixed_prompts_are_read_in_both_languages():
    reading = read_prompt("一只猫在奔跑, a dog jumps，背景是Tokyo街道")
    assert [word.text for word in reading.motion_words] == ["奔跑", "jumps"]
    assert ["dog", "jumps"] in reading.summary()["pairs"]
    assert "Tokyo" in [word.text for word in reading.words]


def test_an_oversized_prompt_is_refused():
    with pytest.raises(ValueError, match=r"limit is 20,000.*Shorten"):
        read_prompt("a" * (MAX_CHARACTERS + 1))


@pytest.mark.parametrize("unit", ["A dog runs and it jumps. ", "falling ", "a cat and ", "(1:"])
def test_time_is_linear(unit):
    def seconds(length):
        # timeit holds off the garbage collector, whose pauses grow with the other tests' objects.
        return timeit(lambda: read_prompt((unit * length)[:length]), number=1, timer=process_time)

    seconds(200)
    assert seconds(MAX_CHARACTERS) < 30 * seconds(MAX_CHARACTERS // 10) + 0.2


def run_elsewhere(folder, setup=""):
    script = (
        f"import sys; sys.path[:] = {[str(folder), *sys.path]!r}; {setup}"
        "from motion_guidance.prompt.read import read_prompt; "
        "print(read_prompt('A kangaroo boxes').motion_words[0].text)"
    )
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=folder
    )


def test_other_peoples_files_and_packages_do_not_reach_the_lexicon(tmp_path):
    """A broken spaCy, a stray model in the working directory, and a NumPy without `_core`."""
    (tmp_path / "spacy.py").write_text("raise ValueError('built for another NumPy')")
    (tmp_path / "morphmodel_en.pgz").write_text("not a model")
    old_numpy = "import numpy; sys.modules['numpy._core.multiarray'] = None; "
    result = run_elsewhere(tmp_path, old_numpy)
    assert result.stdout.strip() == "boxes", result.stderr


def test_importing_loads_no_lexicon():
    script = (
        f"import sys; sys.path[:] = {sys.path!r}; import motion_guidance.prompt.read; "
        "print(sorted({'lemminflect', 'HanTa'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr
