import pytest
import torch
from PIL import Image, ImageOps

from motion_guidance.guidance.block_choice import best_blocks, inside_by_block
from motion_guidance.guidance.losses import Region
from motion_guidance.guidance.token_grid import TokenGrid
from motion_guidance.harness.server import JobFailed
from motion_guidance.media.attention_sheet import SHOWN_SIZE, Survey, draw_sheets
from motion_guidance.miniature.jobs import Setup
from motion_guidance.miniature.scenes import scene
from motion_guidance.nodes.analysis.attention_maps import parse_levels
from motion_guidance.prompt.read import read_prompt


def graph_with_maps(**inputs):
    graph = Setup("boxes").having(sampler={"steps": 10}).graph(scene("tight", 0), seed=0)
    wires = {
        "model": ["box_guidance", 0],
        "conditioning": ["prompt", 0],
        "samples": ["sampler", 0],
        "boxes": ["boxes", 0],
        "frames": ["decode", 0],
    }
    inputs = {**wires, "words": "", "noise_levels": "0.9, 0.7", **inputs}
    graph["maps"] = {
        "class_type": "MotionGuidance_AttentionMaps",
        "inputs": {name: value for name, value in inputs.items() if value is not None},
    }
    return graph


def sheet(server, shown):
    return Image.open(server.folder / "temp" / shown["images"][0]["filename"])


def test_the_miniature_attends_to_its_subjects_boxes(server):
    shown = server.run(graph_with_maps())["maps"]
    advice, title, _, *rows = shown["text"][0].splitlines()
    chance = float(title.removesuffix(")").split()[-1])
    assert advice.startswith("Best blocks")
    assert len(rows) == 6
    assert max(float(row.split()[2]) for row in rows) > 2 * chance
    picture = sheet(server, shown)
    assert picture.n_frames == 7
    assert picture.width == 2 * picture.height  # Four words at two levels.


@pytest.mark.parametrize("count", [1, 4, 8])
def test_labels_can_be_read_at_the_size_of_the_node(count):
    reading = read_prompt("Dog " * count)
    grid = TokenGrid(frames=1, height=15, width=26, frame_stride=4)
    found = Survey(grid, reading.words, (), range(1), torch.zeros(2, 1, count, 1, 15, 26))
    (drawn,) = draw_sheets(found, reading, reading.words, [0.9, 0.7], (), None)
    shown = ImageOps.contain(drawn, SHOWN_SIZE)
    first = shown.crop((0, 0, shown.width // min(count, 4) - 2, 22)).convert("L")
    _, top, _, bottom = first.point(lambda value: 255 * (value > 140)).getbbox()
    assert bottom - top >= 10


def test_typed_words_and_blocks_without_boxes(server):
    noun = scene("tight", 0).groups[0].noun
    graph = graph_with_maps(words=noun.upper(), boxes=None, frames=None, last_block=0.5)
    shown = server.run(graph)["maps"]
    assert "Connect boxes" in shown["text"][0]
    assert sheet(server, shown).height == 2 * sheet(server, shown).width


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"words": "zebra"}, "zebra"),
        ({"samples": ["latent", 0]}, "latent is empty"),
        ({"conditioning": ["negative", 0]}, "Motion Token Extract"),
        ({"first_block": 0.8, "last_block": 0.2}, "smaller one first"),
    ],
)
def test_bad_input_names_its_cause(server, inputs, message):
    with pytest.raises(JobFailed, match=message):
        server.run(graph_with_maps(**inputs))


@pytest.mark.parametrize("text", ["0.9, 0.7", " .9 .70\r\n", "[0.9; 0.7,]", "0.9，0.7"])
def test_levels_as_people_type_them(text):
    assert parse_levels(text) == [0.9, 0.7]


@pytest.mark.parametrize("text", ["", "0,9", "0.0", "1.5", "90%", "nan", "0.5 " * 9])
def test_unclear_levels_are_refused(text):
    with pytest.raises(ValueError, match="such as"):
        parse_levels(text)


def test_share_inside_leaves_out_frames_where_the_subject_is_absent():
    maps = torch.tensor([[3.0, 1.0], [1.0, 1.0]]).view(2, 1, 1, 1, 2).repeat(1, 1, 2, 1, 1)
    masks = torch.tensor([[1.0, 0.0], [0.0, 0.0]]).view(1, 2, 1, 2)
    assert inside_by_block(maps, [Region((0,), masks)]).tolist() == [0.75, 0.5]


def test_best_blocks_skip_idle_ones_at_both_ends():
    assert best_blocks(torch.tensor([0.01, 0.3, 0.4, 0.02, -0.05])) == range(1, 3)
    assert not best_blocks(-torch.ones(4))
