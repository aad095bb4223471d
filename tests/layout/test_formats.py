import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_guidance.layout.checks import MAX_CHARACTERS, MAX_FRAMES, MAX_TRACKS
from motion_guidance.layout.formats.text import parse_layout, write_layout
from motion_guidance.layout.model import Box, Keyframe, Track

A, B = "[100, 50, 200, 100]", "[600, 250, 200, 100]"
START, END = Box(0.1, 0.1, 0.2, 0.2), Box(0.6, 0.5, 0.2, 0.2)
FOX = (Track("fox", (Keyframe(0, START), Keyframe(1, END))),)


def parse(text):
    return parse_layout(text, 1000, 500)


def fox(box, name="fox", id=0):
    return f"{{'id': {id}, 'name': '{name}', 'box': {box}}}"


def frames(*lists):
    return "\n".join(f"Frame {n}: [{items}]" for n, items in enumerate(lists, 1))


REPLY = frames(fox(A), fox(B))
OBJECTS = [[{"name": "fox", "box": json.loads(box)}] for box in (A, B)]
SAME_FOX = [
    "fox: 0.1 0.1 0.2 0.2 -> 0.6 0.5 0.2 0.2",
    "fox: .1 .1 .2 .2 @0 → .6 .5 .2 .2 @100%",
    "# plan {1}\n\n- **fox**: [0.1, 0.1, 0.2, 0.2]  # start\n  -> (0.6, 0.5, 0.2, 0.2)\n",
    "```text\r\nfox:\r\n\t10% 10% 20% 20% ->\r\n\t60% 50% 20% 20%\r\n```",
    "\ufefffox：０.１，0.1，0.2，0.2\u00a0=> 0.6 0.5 0.2 0.2",
    f"fox: {A} -> {B}",
    REPLY,
    f"Reasoning: it's at [0, 0] in Frame 1: the left {{side}}.\n\n{REPLY}\nBackground: wood",
    f"<think>\n{frames(fox(B), fox(A))}\n</think>\n{REPLY}",
    f"```python\n{REPLY}\n```",
    f"{REPLY}\n# Frame 3: [{fox(A)}]",
    REPLY.replace("'", '"'),
    REPLY.replace("'", ""),
    REPLY.replace("{'", "{‘").replace(" '", " ‘").replace("'", "’"),
    REPLY.replace("Frame ", "frame_"),
    REPLY.replace("Frame ", "Frame #"),
    REPLY.replace("Frame ", "### Frame "),
    REPLY.replace("Frame 2", "Frame 81"),
    REPLY.replace("Frame 1", "Frame 0"),
    REPLY.replace("200", "'200'"),
    REPLY.replace("name", "Name").replace("\n", " "),
    frames(fox(A), fox(B, id=1)),
    frames(fox(A), fox(B, "running fox")),
    frames(fox(A), fox(B, "animal")),
    f"The fox is 200x100 pixels.\n{REPLY}",
    f"On a 1000x500 canvas, for a 1920x1080 video:\n{REPLY}",
    "fox: 0.1 0.1 0.2 0.2 -> 0.6 0.5 0.2 0.2 # hidden: behind the tree",
    f"fox: {A} @0% -> {B} @100%",
    frames(fox(list(START)), fox(tuple(END))),
    frames(fox(A), fox("{'x': 600, 'y': 250, 'w': 200, 'h': 100}")),
    f"Frame 2: [{fox(B)}]\nFrame 1: {fox(A)}",
    f"**Frame 1 (0 s):**\n```json\n[{fox(A)}]\n```\n- **Frame 2**: [{fox(B)}]",
    f"Frame 1: [ # it's here ]\n  {fox(A)}, // so far\n]\nFrame 2: [\n{fox(B)} /* end */]",
    json.dumps({"Frame 1": OBJECTS[0], "Frame 2": OBJECTS[1]}, indent=2),
    f"Here it is:\n```json\n{json.dumps(OBJECTS, indent=1)}\n```",
    json.dumps({"frames": [{"frame": n, "objects": o} for n, o in enumerate(OBJECTS)]}),
    json.dumps([{**o[0], "frame": n, "note": None} for n, o in enumerate(OBJECTS, 1)]),
]


@pytest.mark.parametrize("text", SAME_FOX)
def test_every_spelling_gives_the_same_layout(text):
    assert parse(text) == FOX


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("'running\nfox'", "running fox"),
        ("'fox's cub'", "fox's cub"),
        ('"\\u72d0\\u72f8"', "狐狸"),
        ("'fox #2'", "fox 2"),
    ],
)
def test_names_survive_their_quoting(written, name):
    assert parse(f"Frame 1: [{{'name': {written}, 'box': {A}}}]")[0].name == name


def test_missing_times_are_spread_between_given_ones():
    box = "0 0 1 1"
    (track,) = parse(f"fox: {box} -> {box} -> {box} @0.5 -> absent -> {box}")
    assert [key.time for key in track.keyframes] == [0, 0.25, 0.5, 0.75, 1]
    assert track.at(0.75) is None


def test_frames_are_spread_by_their_numbers():
    (track,) = parse(f"Frames 1-3: [{fox(A)}]\nFrame 9: [{fox(B)}]")
    assert track.keyframes == ((0, START), (0.25, START), (1, END))


@pytest.mark.parametrize("gone", ["", fox("[0, 0, 0, 0]"), fox("None"), "{}"])
def test_a_subject_can_be_absent(gone):
    assert parse(frames(fox(A), gone, fox(B)))[0].frames(3) == [START, None, END]


def test_namesakes_keep_their_ids_when_the_order_changes():
    first, second = parse(frames(f"{fox(A)}, {fox(B, id=1)}", f"{fox(B, id=1)}, {fox(A)}"))
    assert (first.frames(2), second.frames(2)) == ([START] * 2, [END] * 2)


def test_a_reused_id_does_not_turn_one_subject_into_another():
    fox_track, hen = parse(frames(f"{fox(A)}, {fox(B, 'hen', 1)}", fox(B, "hen")))
    assert (fox_track.frames(2), hen.frames(2)) == ([START, None], [END, END])


def test_namesakes_keep_their_ids_when_their_names_change():
    later = f"{fox(A, 'sitting fox', 1)}, {fox(B, 'running fox')}"
    first, second = parse(frames(f"{fox(A)}, {fox(B, id=1)}", later))
    assert (first.frames(2), second.frames(2)) == ([START, END], [END, START])


@pytest.mark.parametrize(
    "statement",
    [
        "I use a 500x250 canvas.",
        "Assuming a **500 × 250** pixel frame:",
        "Canvas size: 500 by 250",
        "The frame size is [500, 250].",
        "# resolution 500*250",
        '"canvas": {"width": 500, "height": 250}',
        "画布大小为500x250。",
    ],
)
def test_a_canvas_that_the_text_states_is_used(statement):
    (track,) = parse(f"{statement}\n{frames(fox(A))}")
    assert track.at(0) == (0.2, 0.2, 0.4, 0.4)


@pytest.mark.parametrize("nested", [False, True])
def test_a_canvas_may_be_a_field_of_the_json(nested):
    sides = {"height": 250.0, "width": 500}
    text = json.dumps({"frames": OBJECTS[:1], **({"canvas": sides} if nested else sides)}, indent=4)
    assert parse(text)[0].at(0) == (0.2, 0.2, 0.4, 0.4)


def test_hidden_boxes_are_a_note_that_comes_back():
    text = "fox: 0.1 0.1 0.2 0.2 @0 -> absent @0.5 # hidden: 0.6 0.5 0.2 0.2 @1"
    (track,) = parse(text)
    assert (track.frames(2), track.hidden) == ([START, None], ((1, END),))
    assert write_layout((track,)) == text


def test_none_is_a_layout_without_boxes():
    assert parse(" None\n") == ()


def test_a_box_may_leave_the_canvas():
    (track,) = parse(frames(fox("[-200, 50, 200, 100]"), fox(A), fox("[900, 50, 200, 100]")))
    assert [box.x for box in track.frames(3)] == [-0.2, 0.1, 0.9]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Sorry, I cannot help.", "Line 1 .* not one name, a colon and boxes"),
        ("# only a note", "There is no box"),
        ("fox: 0 0 1 1\n\nhen: 0.1 0.2 0.3", "Line 3 .* not four numbers"),
        ("fox: 0,1 0,1 0,2 0,2", "decimal points"),
        ("fox: 0 0 1 nan", "'nan' is not a number"),
        ("fox: 0 0 1 1 @40", "share of the clip"),
        ("fox: 0 0 1 1 @0.6 -> 0 0 1 1 @0.2", "order of time"),
        ("fox: 0.5 0.5 -0.2 0.2", "negative size"),
        (": 0 0 1 1", "no name"),
        ("hen: 0 0 1 1\nfox: 1.5 0 0.2 0.2", "Line 2 .* never inside the frame"),
        ("fox: absent", "never inside the frame"),
        (f"hen: {A}\nfox: 0.1 0.1 0.2 0.2", "Line 2 .* one unit"),
        ("fox: 10% 50% 250 190", "mix percentages with pixels"),
        ("fox: 100 50 25% 30%", "mix percentages with pixels"),
        (f"fox: 0% 0% 100% 100%\nhen: {A}", "Line 2 .* one unit"),
        ("fox: 0.1 0.5 250 190", "one unit"),
        (f"fox: {A} -> 100 50 0.2 0.2", "one unit"),
        (f"A 512x512 canvas\nfor a 640x360 video\n{REPLY}", "Line 2 .* two sizes"),
        (frames(fox("[1200, 600, 300, 300]"), fox("[900, 400, 300, 300]")), "1000 x 500 canvas"),
        (f"Well.\n{REPLY[:-12]}", "Line 3 .* cut off"),
        (frames(fox(A), fox("[600, 250 - 50, 200, 100]")), "Line 2 .* not sums"),
        (frames(fox(A), fox("[__import__('os').getpid(), 0, 9, 9]")), "Line 2 .* not expected"),
        (frames(fox(A), fox("[1, 2, 3]")), "Line 2 .* four numbers"),
        (frames(fox(A), f"{fox(A)} {fox(B)}"), "Line 2 .* commas"),
        (REPLY.replace("]}]\n", "]}\n"), "Line 1 "),
        (f"{REPLY}\nFrame 3: same as before", "Line 3 .* Frame 3 has no list"),
        (f"{REPLY}\nThen: [{fox(A)}]", "Line 3 .* in no frame"),
        (f"{REPLY}\nBetter:\n{frames(fox(B))}", "Line 4 .* given twice"),
        (frames("", ""), "No frame has a box"),
        (frames(f"{fox(A)[:-1]}, 'box': {B}}}"), "'box' is given twice"),
        (f'[\n{fox(A)},\n{{"label": "hen", "bbox_2d": {B}}}]', "Line 3 .* 'name' and a 'box'"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (" " * (MAX_CHARACTERS + 1), f"{MAX_CHARACTERS:,}"),
        ("fox: 0 0 1 1\n" * (MAX_TRACKS + 1), f"{MAX_TRACKS} boxes"),
        (frames(*(fox(A, f"fox {n}") for n in range(MAX_TRACKS + 1))), f"{MAX_TRACKS} boxes"),
        ("fox: " + " -> ".join(["0 0 1 1"] * (MAX_FRAMES + 1)), f"{MAX_FRAMES} frames"),
        (frames(*[fox(A)] * (MAX_FRAMES + 1)), f"{MAX_FRAMES} frames"),
    ],
    ids=["characters", "lines", "names", "keyframes", "frames"],
)
def test_limits(text, limit):
    with pytest.raises(ValueError, match=limit):
        parse(text)


@pytest.mark.parametrize("start", ["", "fox: ", "Frame 1: [{", "{"])
@pytest.mark.parametrize("piece", ["[", " ", "\n", "'", "1", "-", "/*", "Frame 1 ", "a ", "' ,"])
def test_repetitive_text_is_refused_quickly(start, piece):
    began = time.process_time()
    with pytest.raises(ValueError, match="layout"):
        parse(start + piece * (50_000 // len(piece)))
    assert time.process_time() - began < 1


def ten_thousandths(low, high):
    return st.integers(low, high).map(lambda n: n / 10_000)


places, sizes = ten_thousandths(-500, 9000), ten_thousandths(600, 15_000)
boxes = st.builds(Box, places, places, sizes, sizes)


@st.composite
def tracks(draw):
    times = sorted(draw(st.sets(ten_thousandths(0, 10_000), min_size=1, max_size=5)))
    path = [draw(boxes), *(draw(st.none() | boxes) for _ in times[1:])]
    name = draw(st.sampled_from(["fox", "Fox 2", "box", "frame 1", "小狗", "man's hat", "absent"]))
    return Track(name, tuple(map(Keyframe, times, path)))


@given(st.lists(tracks(), min_size=1, max_size=3).map(tuple))
def test_written_layouts_come_back_on_any_canvas(layout):
    assert parse_layout(write_layout(layout), 64, 4096) == layout


@given(st.sampled_from(SAME_FOX), st.data())
def test_damaged_text_loads_or_names_a_line(text, data):
    at = data.draw(st.integers(0, len(text)))
    noise = data.draw(st.text("[]{}()'\",:#@->\\\n 019.e", max_size=3))
    try:
        layout = parse(text[:at] + noise + text[at + data.draw(st.integers(0, 9)) :])
    except ValueError as error:
        assert str(error).startswith("Line ")
    else:
        assert write_layout(parse(write_layout(layout))) == write_layout(layout)
