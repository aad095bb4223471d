"""The stand-in VAE, and that the host hands the miniature what it was trained on."""

import pytest
import torch

from motion_guidance.miniature.batches import ROWS, encode, picture_channels
from motion_guidance.miniature.jobs import Setup, latents_of
from motion_guidance.miniature.scenes import scene
from motion_guidance.miniature.trials import encoded, prepare
from motion_guidance.miniature.vae import StandInVAE, model_scale, vae_scale
from motion_guidance.miniature.world import WORLDS


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_a_decoded_first_frame_encodes_to_the_picture(world):
    vae = StandInVAE(world)
    for drawn in (scene("free3", seed, world) for seed in range(6)):
        (frames,) = vae.decode(vae_scale(drawn.clip()[None]))
        assert frames.shape == (world.length, 8 * world.height, 8 * world.width, 3)
        (again,) = model_scale(vae.encode((255 * frames[:1]).round() / 255))
        assert (again - drawn.picture()).norm() < 0.1 * drawn.picture().norm()


@pytest.mark.parametrize("start", ["text", "picture", "ends"])
def test_the_host_feeds_the_channels_of_training(start):
    drawn = scene("free", 0)
    run = prepare("first", drawn, start, clips=1)
    ((_, extras),) = run.positive
    (fed,) = run.model.model.concat_cond(noise=run.latent, device="cpu", **extras)
    trained = picture_channels(drawn.clip(), start != "text", start == "ends")
    assert torch.equal(fed[:4], trained[:4])
    assert (fed[4:] - trained[4:]).norm() <= 0.1 * trained[4:].norm()


def test_the_host_gives_the_embedding_of_training():
    prompt = scene("long", 0).prompt
    ((hosts, _),), trained = encoded(prompt), encode([prompt]).float()
    assert not hosts[:, ROWS - 1 :].any()
    assert (hosts[:, :ROWS] - trained).norm() < 0.03 * trained.norm()


@pytest.mark.parametrize("start", ["text", "picture", "ends"])
def test_a_server_gives_the_clips_of_this_process(server, start):
    drawn = scene("tight", 3)
    outputs = server.run(Setup("plain", model="first_4step", start=start).graph(drawn, drawn.seed))
    own = prepare("first_4step", drawn, start, clips=1).sample()
    torch.testing.assert_close(latents_of(server, outputs), own, atol=0.02, rtol=0)
    assert len(outputs["frames"]["images"]) == drawn.world.length
