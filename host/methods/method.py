"""What every guidance method is, and how one is put on a model."""

import logging
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol

from torch import Tensor

from ...guidance.schedule import unpadded
from ..compat import host, naming_host_changes
from ..sampling.run import SamplerRun

logger = logging.getLogger("motion_guidance")

Show = Callable[[str], None]
OFF = "off, so sampling is stock"
BLOCKWISE_SAMPLER = "sample_ar_video"


class Sampled(NamedTuple):
    """A run's result, and a line for the user on what was guided."""

    samples: Tensor
    report: str


class Method(Protocol):
    """A way to guide sampling. A node builds one from its inputs, and hands it to `with_method`.

    It holds settings only, since the host caches it and uses it for many runs. `sample` is called
    once for each run, with the weights loaded and the conds prepared, and keeps that run's state.
    """

    name: ClassVar[str]
    """For messages. A model takes one method of each name."""

    def sample(self, run: SamplerRun) -> Sampled:
        """Sample by `run.sample_through` or, if there is nothing to guide, by `run.sample`."""


def with_method(model: Any, method: Method, show: Show, instead_of: str = "") -> Any:
    """A clone of `model` whose runs go through `method`. `show` gets each run's report.

    `instead_of` names another method that cannot be on the same model.
    """
    name = method.name
    for other in (name, instead_of):
        if model.get_wrappers(host.SAMPLER_SAMPLE, other):
            raise ValueError(
                f"This model already has {other} on it, and the two would work against each "
                "other. Keep one of the two nodes on this model wire."
            )

    def around_sampler(executor: Any, *args: Any, **kwargs: Any) -> Tensor:
        guider, sigmas, extra_args, _, noise, latent, mask = args[:7]
        if len(sigmas) < 2:
            return executor(*args, **kwargs)
        loop = getattr(executor.class_obj, "sampler_function", None)
        if getattr(loop, "__name__", "") == BLOCKWISE_SAMPLER:
            raise ValueError(
                f"{name} cannot work with Sampler AR Video, which makes the clip a few frames at a "
                "time from a cached prompt. Bypass the node for this model."
            )
        run = SamplerRun(
            guider=guider,
            sampler=executor.class_obj,
            sigmas=unpadded(sigmas.tolist()),
            seed=extra_args.get("seed") or 0,
            noise=noise,
            latent=latent,
            mask=mask,
            from_full_noise=executor.class_obj.max_denoise(guider, sigmas) or not latent.any(),
            sample=lambda: executor(*args, **kwargs),
        )
        with naming_host_changes():
            samples, report = method.sample(run)
        logger.info("%s: %s.", name, report.removesuffix("."))
        show(report)
        return samples

    model = model.clone()
    model.add_wrapper_with_key(host.SAMPLER_SAMPLE, name, around_sampler)
    return model
