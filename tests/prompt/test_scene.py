import unicodedata

import pytest

from motion_guidance.prompt.highlight import pieces
from motion_guidance.prompt.read import read_prompt
from motion_guidance.prompt.report import as_lines


def targets(text, **options):
    return [word.text for word, _ in read_prompt(text, **options).targets]


@pytest.mark.parametrize(
    "text",
    [
        'Caption: "a fox runs"',
        "“a fox runs”",
        'A fox runs past a "jump" sign',
        '{"action": "runs into a den", "subject": "a f\\u006fx"}',
        "A sunny garden A fox runs",
        "A fox runs.\nNarrator (softly): Watch me jump. I can fly!",
        "Subject: a fox\nAction: runs\nAudio: leaves falling, birds flying\nStyle: film",
        "**Scene:** a fox runs\n\n## Negative prompt\n- shaking\n- morphing",
        "[VISUAL]: a fox runs. [SOUNDS]: cars passing",
        '{"subject": "a fox", "action": "runs", "audio": {"cue": ["rain falling"]}, "fps": 24}',
        "```json\n{'scene': 'A fox runs', 'dialogue': 'let's jump'}\n```",
        '{"prompt": "A fox runs.\\nA sign says \\"Jump now\\"", "negative_prompt": "melting',
        'A fox runs. "Jump, and keep climbing!"',
        "'Jump up,' it says. A fox runs.",
        "A fox runs and says: jump over the log.",
        "A fox runs <S>We fight back.<E> <AUDCAP>Water splashing.<ENDAUDCAP>",
        "zxq_fox style, r3alism, a fox runs",
    ],
)
def test_only_the_scene_is_read(text):
    reading = read_prompt(text)
    assert reading.summary()["pairs"] == [["fox", "runs"]]
    assert [s.noun.text for s in reading.subjects if s.body] == ["fox"]
    assert not reading.notices


def test_words_that_are_passed_over_can_still_be_typed():
    assert targets('She says "jump now"', words="jump") == ["jump"]
    assert targets("女孩喊：“快跳”，小狗奔跑", words="-喊") == ["奔跑"]


def test_a_camera_section_moves_the_camera():
    text = '{"subject": "a fox runs", "camera_motion": "glides to the left"}'
    assert (targets(text), targets(text, camera=False)) == (["runs", "glides"], ["runs"])


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (unicodedata.normalize("NFD", "A Pokémon runs"), "A Pokémon runs"),
        ("\ufeffA dog ru\u00adns and ju\u200bmps", "A dog runs and jumps"),
        ("Ａ ｄｏｇ\u00a0ｒｕｎｓ，ｔｈｅｎ ｊｕｍｐｓ", "A dog runs,then jumps"),
        ("A duck ﬂies", "A duck flies"),
        ("３只猫在奔跑", "3只猫在奔跑"),
    ],
)
def test_pasted_text_reads_as_clean_text(typed, clean):
    reading = read_prompt(typed, words=f"+{targets(clean)[0]}")
    assert reading.summary() == read_prompt(clean).summary()
    assert "".join(piece["text"] for piece in pieces(reading)) == typed
    assert reading.targets[-1][0].end == len(typed)


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("Un perro corre en la playa", "corre"),
        ("Die Katze springt auf den Tisch, cinematic", "springt"),
        ("Une femme marche dans la rue", "marche"),
        ("犬が公園を走っている", "走って"),
        ("一隻貓在沙灘上奔跑", "奔跑"),
        ("Собака бежит по пляжу", "бежит"),
        ("एक कुत्ता दौड़ता है", "दौड़ता"),
        ("สุนัขวิ่งบนชายหาด", "วิ่ง"),
    ],
)
def test_another_language_takes_typed_words_alone(text, verb):
    reading = read_prompt(text)
    assert not reading.targets and not reading.subjects
    assert "another language" in as_lines(reading)
    assert targets(text, words=verb) == [verb]


def test_english_beside_another_language_is_read():
    text = "A dog runs along the wet sand at dawn, and a gull flies. El perro es de color negro."
    assert targets(text) == ["runs", "flies"]
    assert not read_prompt("La Catrina dances at a café in São Paulo").notices
