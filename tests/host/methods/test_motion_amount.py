import torch

from motion_guidance.nodes.motion.motion_amount import MotionAmount
from support.wan_runs import ksample, marked, plain, wan


def dial(model, amount=1.0, camera="free"):
    return MotionAmount.execute(model, amount, camera).args[0]


def test_only_an_amount_of_zero_is_stock(clip):
    stock, off, on = (
        ksample(m, marked(clip), plain(clip)) for m in (wan(), dial(wan(), 0), dial(wan()))
    )
    assert torch.equal(off, stock)
    assert not torch.equal(on, stock)
