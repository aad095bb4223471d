import pytest
import torch
from comfy_extras import nodes_wan

from motion_guidance.host.sampling.start_image import has_start_image
from support import wan_runs

SIDE, LENGTH = 128, 5
PICTURE = torch.zeros(1, SIDE, SIDE, 3)
PICTURE[:, 40:70, 50:80] = 1
VIDEO = PICTURE.expand(LENGTH, -1, -1, -1)


@pytest.fixture(scope="module")
def vae():
    return wan_runs.vae()


def extras_after(node, vae, **pictures):
    conditioning = [[torch.zeros(1, 1, 1), {}]]
    strength = [1.0] if node == "WanVaceToVideo" else []
    with torch.inference_mode():
        output = getattr(nodes_wan, node).execute(
            conditioning, conditioning, vae, SIDE, SIDE, LENGTH, 1, *strength, **pictures
        )
    return output.args[0][0][1]


@pytest.mark.parametrize(
    ("node", "pictures", "expected"),
    [
        ("WanImageToVideo", {}, False),
        ("WanImageToVideo", {"start_image": PICTURE}, True),
        ("WanFirstLastFrameToVideo", {}, False),
        ("WanFirstLastFrameToVideo", {"end_image": PICTURE}, True),
        ("WanFunControlToVideo", {}, False),
        ("WanFunControlToVideo", {"control_video": VIDEO}, True),
        ("WanVaceToVideo", {}, False),
        ("WanVaceToVideo", {"reference_image": PICTURE}, False),
        ("WanVaceToVideo", {"control_video": VIDEO}, True),
        ("WanVaceToVideo", {"control_video": VIDEO, "reference_image": PICTURE}, True),
        ("WanVaceToVideo", {"control_video": PICTURE, "control_masks": PICTURE[..., 0] * 0}, True),
    ],
)
def test_only_pictures_that_place_subjects_count(vae, node, pictures, expected):
    assert has_start_image(extras_after(node, vae, **pictures)) == expected
