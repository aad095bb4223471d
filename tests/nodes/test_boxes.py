"""The box nodes through a real server's queue, fed by the host's own nodes."""

import pytest
from PIL import Image

from motion_guidance.harness.server import JobFailed
from motion_guidance.layout.formats.text import parse_layout
from motion_guidance.nodes.boxes import BoxesFromBoundingBox
from support.graphs import node, running

PROMPT = "a dog is running and a cat is sitting"
REPLY = "Sure!\nFrame 1: [{'id': 0, 'name': 'Running dog', 'box': [128, 128, 256, 256]}]"
CANVAS = {"width": 400, "height": 200}


def ours(name, /, **inputs):
    return node(f"MotionGuidance_{name}", **inputs)


def run(server, nodes=(), prompt=PROMPT, **inputs):
    """What Box Prior shows, and its text output."""
    defaults = {"conditioning": ["words", 0], "layout": "", "length": 9, **CANVAS}
    graph = {
        "clip": node("Miniature_TextEncoder"),
        "words": ours(
            "MotionTokenExtract",
            clip=["clip", 0],
            text=prompt,
            target="motion",
            words="",
            camera_words=True,
        ),
        "prior": ours("BoxPrior", **defaults | inputs),
        "text": node("PreviewAny", source=["prior", 2]),
        **dict(nodes),
    }
    outputs = server.run(graph)
    return outputs, outputs["text"]["text"][0]


def test_an_empty_layout_is_planned_shown_and_can_be_pasted_back(server):
    outputs, text = run(server, {"frames": node("PreviewImage", images=["prior", 1])})
    assert [line.partition(":")[0] for line in text.splitlines()] == ["dog", "cat"]
    assert len(outputs["frames"]["images"]) == 9
    with Image.open(server.folder / "temp" / outputs["prior"]["images"][0]["filename"]) as shown:
        assert (shown.n_frames, shown.size) == (9, (320, 160))
    assert run(server, layout=text, width=64)[1] == text


def test_a_reply_as_text_or_from_a_language_model(server):
    expected = "Running dog: 0.25 0.25 0.5 0.5 @0"
    assert run(server, layout=REPLY, width=512, height=512)[1] == expected
    model = {"model": ours("LanguageModelReply", reply=REPLY)}
    assert run(server, model, language_model=["model", 0])[1] == expected


def test_a_name_that_the_prompt_lacks_fails_the_job(server):
    with pytest.raises(JobFailed, match="'hen', which is not in the prompt"):
        run(server, layout="hen: 0 0 0.5 0.5")


def test_a_plain_text_encode_is_refused(server):
    plain = {"plain": node("CLIPTextEncode", clip=["clip", 0], text=PROMPT)}
    with pytest.raises(JobFailed, match="Box Prior's conditioning does not come from"):
        run(server, plain, conditioning=["plain", 0])


def test_every_source_chains_into_box_prior(server):
    if not server.get("/object_info/PrimitiveBoundingBox"):
        pytest.skip("This ComfyUI has no bounding boxes.")
    size = {"box_width": 0.2, "box_height": 0.4, **CANVAS}
    ends = {"start_x": 0.2, "start_y": 0.5, "end_x": 0.8, "end_y": 0.5, "mid_x": 0.5, "mid_y": 0.5}
    nodes = {
        "black": node("SolidMask", value=0, width=100, height=100),
        "white": node("SolidMask", value=1, width=30, height=40),
        "mask": node(
            "MaskComposite", destination=["black", 0], source=["white", 0], x=10, y=20,
            operation="add",
        ),
        "box": node("PrimitiveBoundingBox", x=200, y=100, width=100, height=50),
        "tracks": node(
            "GenerateTracks", **CANVAS, **ends, num_frames=33, num_tracks=5, track_spread=0.02,
            bezier=False, interpolation="linear",
        ),
        "a": ours("BoxesFromMask", mask=["mask", 0], name="cat", fill_gaps=False),
        "b": ours(
            "BoxesFromBoundingBox", bounding_box=["box", 0], name="hen", **CANVAS, count=0,
            fill_gaps=False, boxes=["a", 0],
        ),
        "c": ours(
            "BoxesFromTracks", tracks=["tracks", 0], name="dog", **size, separate=False,
            boxes=["b", 0],
        ),
        "d": ours(
            "BoxesFromSpline", coordinates='[{"x": 40, "y": 40}, {"x": 360, "y": 40}]',
            name="bird", **size, boxes=["c", 0],
        ),
    }  # fmt: skip
    prompt = "a dog runs, a cat sits, a bird flies, a hen pecks and a fox sleeps"
    _, text = run(server, nodes, prompt, boxes=["d", 0], layout="fox: 0 0 0.1 0.1")
    expected = """
        cat: 0.1 0.2 0.3 0.4
        hen: 0.5 0.5 0.25 0.25
        dog: 0.1 0.3 0.2 0.4 -> 0.7 0.3 0.2 0.4
        bird: 0 0 0.2 0.4 -> 0.8 0 0.2 0.4
        fox: 0 0 0.1 0.1
    """
    assert parse_layout(text, 16, 16) == parse_layout(expected, 16, 16)


def from_a_picture(server, source="load", **clip):
    """A tall picture with a red subject, and a clip that Box Prior is not wired to."""
    picture = Image.new("RGBA", (60, 100), "blue")
    picture.paste((255, 0, 0, 0), (6, 32, 24, 50))
    picture.save(server.folder / "input/tall.png")
    measures = {"width": 64, "height": 64, "length": 5} | clip
    return {
        "load": node("LoadImage", image="tall.png"),
        "mask": ours("BoxesFromMask", mask=["load", 1], name="dog", fill_gaps=False),
        "clip maker": node(
            "WanImageToVideo", positive=["words", 0], start_image=[source, 0], **measures
        ),
        "frames": node("PreviewImage", images=["prior", 1]),
    }


def preview(server, outputs):
    files = outputs["frames"]["images"]
    return [Image.open(server.folder / "temp" / file["filename"]) for file in files]


def test_a_mask_lands_on_the_subject_of_the_clip_that_the_graph_makes(server):
    outputs, text = run(server, from_a_picture(server), boxes=["mask", 0])
    (dog,) = parse_layout(text, 1, 1)
    assert dog.at(0) == (0.1, 0.2, 0.3, 0.3)
    assert dog.at(1).x > 0.3  # It runs.
    frames = preview(server, outputs)
    assert (len(frames), frames[0].size) == (5, (320, 320))
    assert [frames[-1].getpixel((45, y)) for y in (55, 75)] == [(0, 0, 255), (255, 0, 0)]

    _, text = run(server, from_a_picture(server, height=32), boxes=["mask", 0])
    assert parse_layout(text, 1, 1)[0].at(0) == (0.1, -0.1, 0.3, 0.6)


def test_a_size_and_a_picture_that_only_a_run_can_make_are_fetched(server):
    nodes = from_a_picture(server, "inverted", width=["size", 0], height=["size", 0]) | {
        "inverted": node("ImageInvert", image=["load", 0]),
        "size": node("GetImageSize", image=["inverted", 0]),
    }
    outputs, text = run(server, nodes, boxes=["mask", 0], layout="cat: 200 100 100 50")
    dog, cat = parse_layout(text, 1, 1)
    assert (dog.at(0), cat.at(0)) == ((0.1, 0.2, 0.3, 0.3), (0.5, 0.5, 0.25, 0.25))
    assert preview(server, outputs)[-1].getpixel((45, 75)) == (0, 255, 255)

    # No input of Box Prior changes, but its cached outputs no longer hold.
    Image.new("RGB", (50, 50), "white").save(server.folder / "input/white.png")
    nodes |= {
        "other": node("LoadImage", image="white.png"),
        "inverted": node("ImageInvert", image=["other", 0]),
    }
    outputs, _ = run(server, nodes, boxes=["mask", 0], layout="cat: 200 100 100 50")
    assert preview(server, outputs)[-1].getpixel((5, 5)) == (0, 0, 0)


def test_with_nothing_to_plan_the_layout_is_empty_and_the_node_says_why(server):
    outputs, text = run(server, from_a_picture(server))
    assert (text, outputs["prior"]["text"][0][:17]) == ("", "A plan cannot see")
    outputs, text = run(server, prompt="The camera pans slowly.")
    assert text == ""
    assert "nothing to plan" in outputs["prior"]["text"][0]
    assert run(server, layout="none")[1] == ""


def test_a_detectors_canvas_is_its_pictures():
    graph = {
        "picture": node("EmptyImage", width=600, height=1000),
        "detector": node("RTDETR_detect", image=["picture", 0]),
        "boxes": ours("BoxesFromBoundingBox", bounding_box=["detector", 0]),
    }
    found = {"x": 60, "y": 500, "width": 300, "height": 250}
    with running(graph, "boxes"):
        ((track,),) = BoxesFromBoundingBox.execute(found, "dog", 832, 480, 0, False).args
    assert (track.at(0), track.canvas) == ((0.1, 0.5, 0.5, 0.25), (600, 1000))
