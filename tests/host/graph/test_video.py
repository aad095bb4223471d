"""What the graph says of a clip, against what the host's own nodes do to a picture."""

from contextlib import nullcontext
from importlib import import_module

import folder_paths
import nodes
import pytest
import torch
from PIL import Image

from motion_guidance.host.graph.graph import Graph
from motion_guidance.host.graph.names import check_names_in_graph
from motion_guidance.host.graph.stage import Stage
from motion_guidance.host.graph.video import framed_for_sampler, video_for
from motion_guidance.layout.formats.text import parse_layout
from motion_guidance.layout.sources import from_detections, from_masks
from motion_guidance.prompt.read import read_prompt
from support.graphs import node, running

NEW = pytest.mark.new_host("this node is missing")
SIZE = (300, 500)
SUBJECT = (90, 200, 75, 100)


def mask():
    x, y, width, height = SUBJECT
    drawn = torch.zeros(1, *SIZE[::-1])
    drawn[:, y : y + height, x : x + width] = 1
    return drawn


def box_on(image):
    """Where the white subject is in a picture that the host made."""
    return from_masks((image[..., 0] > 0.75).float(), "dog", False)[0].at(0)


def graph(maker=None, **more):
    return {
        "picture": node("EmptyImage", width=SIZE[0], height=SIZE[1]),
        "words": node("MotionGuidance_MotionTokenExtract", clip=["clip", 0], text="a woman walks"),
        "maker": maker or image_to_video(),
        "prior": node("MotionGuidance_BoxPrior", conditioning=["words", 0]),
        "guidance": node("MotionGuidance_SyntaxAttentionGuidance", boxes=["prior", 0]),
        "sampler": node(
            "KSampler", model=["guidance", 0], positive=["words", 0], latent_image=["maker", 2]
        ),
        **more,
    }


def image_to_video(kind="WanImageToVideo", name="start_image", source="picture", **inputs):
    return node(kind, **{"width": 320, "height": 256, "length": 33, name: [source, 0]} | inputs)


def landed(nodes_by_id, layout=None):
    video = video_for(Graph(nodes_by_id), "prior")
    return [track.at(0) for track in video.framed(layout or from_masks(mask(), "dog", False))]


class Encoder:
    """In place of a VAE and a CLIP, it keeps the pixels that a node gives it."""

    latent_channels, downscale_index_formula = 16, (8, 32, 32)

    def encode(self, pixels):
        self.pixels = pixels[:1]
        raise InterruptedError

    def spacial_compression_encode(self):
        return 8

    def tokenize(self, _, images):
        self.encode(images[0])


def as_encoded(image, module="nodes_wan", kind="WanImageToVideo", name="start_image"):
    execute, encoder = getattr(import_module(f"comfy_extras.{module}"), kind).execute, Encoder()
    given = {"vae": encoder, "clip": encoder, "width": 320, "height": 256, "length": 1, name: image}
    names = execute.__code__.co_varnames[1 : execute.__code__.co_argcount]
    with pytest.raises(InterruptedError):
        execute(**{name: given.get(name, 1 if name == "batch_size" else None) for name in names})
    return encoder.pixels


@pytest.mark.parametrize(
    ("module", "kind", "name"),
    [
        ("nodes_wan", "WanImageToVideo", "start_image"),
        ("nodes_wan", "WanFirstLastFrameToVideo", "start_image"),
        ("nodes_wan", "Wan22ImageToVideoLatent", "start_image"),
        ("nodes_hunyuan", "HunyuanVideo15ImageToVideo", "start_image"),
        ("nodes_lt", "LTXVImgToVideo", "image"),
        ("nodes_cosmos", "CosmosPredict2ImageToVideoLatent", "start_image"),
        pytest.param("nodes_kandinsky5", "Kandinsky5ImageToVideo", "start_image", marks=NEW),
        pytest.param("nodes_minimax_h3", "MiniMaxH3ImageToVideo", "first_frame", marks=NEW),
        pytest.param("nodes_minimax_h3", "MiniMaxH3ImageToVideo", "last_frame", marks=NEW),
    ],
)
def test_a_mask_lands_where_each_family_puts_its_subject(module, kind, name):
    seen = as_encoded(mask()[..., None].expand(-1, -1, -1, 3), module, kind, name)
    assert landed(graph(image_to_video(kind, name))) == [pytest.approx(box_on(seen), abs=0.01)]


def scale(width, height, crop):
    inputs = {"upscale_method": "bilinear", "width": width, "height": height, "crop": crop}
    return "nodes", "ImageScale", inputs


def by_type(kind, **settings):
    inputs = {"resize_type": kind} | {f"resize_type.{k}": value for k, value in settings.items()}
    resize = "comfy_extras.nodes_post_processing", "ResizeImageMaskNode"
    return pytest.param(*resize, {"scale_method": "area", **inputs}, marks=NEW)


@pytest.mark.parametrize(
    ("module", "kind", "inputs"),
    [
        scale(400, 300, "disabled"),
        scale(200, 200, "center"),
        scale(0, 250, "center"),
        ("nodes", "ImageScaleBy", {"upscale_method": "area", "scale_by": 0.7}),
        (
            "nodes",
            "ImagePadForOutpaint",
            {"left": 200, "top": 0, "right": 40, "bottom": 16, "feathering": 0},
        ),
        pytest.param(
            "comfy_extras.nodes_images",
            "ImageCrop",
            {"x": 50, "y": 150, "width": 900, "height": 220},
            marks=pytest.mark.new_host("this node loads only in a server"),
        ),
        by_type("scale dimensions", width=400, height=280, crop="center"),
        by_type("scale longer dimension", longer_size=300),
        by_type("scale to multiple", multiple=128),
    ],
)
def test_a_mask_follows_its_picture_through_a_resize(module, kind, inputs):
    name = "input" if kind == "ResizeImageMaskNode" else "image"
    nodes_by_id = graph(
        image_to_video(source="resize"), resize=node(kind, **{name: ["picture", 0]}, **inputs)
    )
    resize = getattr(import_module(module), kind)()
    settings = Graph(nodes_by_id)._settings("resize")
    settings[name] = mask()[..., None].expand(-1, -1, -1, 3)
    resized = getattr(resize, resize.FUNCTION)(**settings)[0]
    expected = [pytest.approx(box_on(as_encoded(resized)), abs=0.012)]
    assert landed(nodes_by_id) == expected
    assert (
        landed(nodes_by_id, from_masks((resized[..., 0] > 0.75).float(), "dog", False)) == expected
    )
    nodes_by_id["picture"] = node("VAEDecode")
    assert landed(nodes_by_id) == expected


def test_boxes_that_are_not_on_the_picture_are_stretched():
    stretched = [pytest.approx((0.3, 0.4, 0.25, 0.2))]
    assert (
        landed(graph(node("EmptyHunyuanLatentVideo", width=64, height=64, length=9))) == stretched
    )
    assert landed(graph(picture=node("EmptyImage", width=64, height=64))) == stretched
    assert landed(graph(), parse_layout("dog: 90 200 75 100", *SIZE)) == stretched


def test_paths_are_planned_from_a_first_frame_that_has_no_last():
    def plans_paths(maker, **more):
        return Stage(video_for(Graph(graph(maker, **more)), "prior"), "prior").plans_paths

    def guide(latent, frame):
        return node("LTXVAddGuide", latent=[latent, 0], image=["picture", 0], frame_idx=frame)

    empty = node("EmptyLTXVLatentVideo", width=64, height=64, length=9)
    assert plans_paths(image_to_video())
    assert plans_paths(guide("empty", 0), empty=empty)
    assert not plans_paths(guide("first", -1), first=guide("empty", 0), empty=empty)
    assert not plans_paths(image_to_video(end_image=["picture", 0]))
    assert not plans_paths(image_to_video("WanVaceToVideo", "control_video"))


def test_a_sampler_crops_as_its_graph_says_or_else_to_its_latent():
    def first_box():
        return framed_for_sampler(from_masks(mask(), "dog", False), (8, 8), True)[0].at(0)

    cropped = pytest.approx((0.3, 1 / 3, 0.25, 1 / 3))
    assert first_box() == cropped
    with running(graph(image_to_video(width=["computed", 0])), "sampler"):
        assert first_box() == cropped
    with running(graph(image_to_video(name="first_frame")), "sampler"):
        assert first_box() == pytest.approx((0.3, 0.4, 0.25, 0.2))


def test_a_subject_that_is_cropped_off_is_an_error_but_a_bystander_is_not():
    above, inside = ({"x": 0, "y": y, "width": 50, "height": 50} for y in (0, 250))
    assert len(landed(graph(), from_detections([above, inside], "dog", SIZE, 0, False))) == 1
    with pytest.raises(ValueError, match="'dog' is in a part of the picture that is cropped off"):
        landed(graph(), from_detections(above, "dog", SIZE, 0, False))


@NEW
def test_measures_are_worked_out_through_arithmetic_and_switches(monkeypatch):
    from comfy_extras.nodes_math import MathExpressionNode

    monkeypatch.setitem(nodes.NODE_CLASS_MAPPINGS, "ComfyMathExpression", MathExpressionNode)
    frames = {"expression": "a * b + 1", "values.a": ["seconds", 0], "values.b": 25}
    nodes_by_id = graph(
        node("LTXVImgToVideoInplace", image=["picture", 0], latent=["empty", 0], bypass=False),
        seconds=node("PrimitiveInt", value=4),
        frames=node("ComfyMathExpression", **frames),
        size=node("GetImageSize", image=["picture", 0]),
        switch=node("ComfySwitchNode", switch=True, on_true=["size", 1], on_false=["other", 0]),
        empty=node(
            "EmptyLTXVLatentVideo", width=["other", 0], height=["switch", 0], length=["frames", 1]
        ),
    )
    video = video_for(Graph(nodes_by_id), "prior")
    assert (video.measures, video.frame_rate) == ({"height": 500, "length": 101}, 25)
    assert video.pending == {"width": ("other", 0), "image": ("picture", 0)}
    nodes_by_id["maker"]["inputs"]["bypass"] = True
    assert not any(video_for(Graph(nodes_by_id), "prior").picture_input)


def test_a_loaded_picture_is_measured_upright_and_only_in_the_hosts_folders(tmp_path, monkeypatch):
    (tmp_path / "input").mkdir()
    monkeypatch.setattr(folder_paths, "input_directory", str(tmp_path / "input"))
    turned = Image.Exif()
    turned[0x0112] = 6
    for path in ("input/photo.jpg", "elsewhere.jpg"):
        Image.new("RGB", (50, 30)).save(tmp_path / path, exif=turned)

    def picture(name):
        return Graph(graph(picture=node("LoadImage", image=name))).picture("maker", "start_image")

    assert picture("photo.jpg [input]").size == (30, 50)
    assert picture("../elsewhere.jpg") is picture("missing.png") is None


@pytest.mark.parametrize(
    ("later", "names", "error"),
    [
        ("a dog barks", "woman dog", None),
        (["language model", 0], "woman dog", None),
        ("She turns", "woman", None),
        ("He waves", "woman man", None),
        ("She turns", "woman dog", "named 'dog'"),
        ("She turns", "dog", "named 'dog'"),
        ("a cat sits", "woman dog hen", "named 'dog'.* also lacks 'hen'"),
    ],
)
def test_a_name_may_belong_to_another_chunk(later, names, error):
    second = {"positive": ["later", 0], "negative": ["negative", 0], "latent_image": ["maker", 2]}
    chunks = graph(
        later=node("CLIPTextEncode", clip=["clip", 0], text=later),
        negative=node("CLIPTextEncode", clip=["clip", 0], text="a dog, a hen"),
        second=node("KSampler", **second),
    )
    layout = parse_layout("\n".join(f"{name}: 0 0 1 1" for name in names.split()), 1, 1)
    with pytest.raises(ValueError, match=error) if error else nullcontext():
        check_names_in_graph(layout, [read_prompt("a woman walks")], Graph(chunks))
