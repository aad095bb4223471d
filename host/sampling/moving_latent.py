"""Let guidance move the latent of any sampler."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from torch import Tensor

from ...guidance.carried_move import CarriedMove
from ..compat import host
from ..scoped import replaced
from .run import SamplerRun


class CarryingModel:
    """What the sampler calls. It is outside the host's mask blending, so sees the true latent."""

    def __init__(self, model: Callable[..., Tensor], carried: CarriedMove) -> None:
        self._model, self._carried = model, carried

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def __call__(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        options = kwargs.get("model_options", {})
        # CFG++ samplers set this, and step along the negative's prediction too.
        if options.get("disable_cfg1_optimization"):
            kwargs["model_options"] = host.set_model_options_post_cfg_function(
                dict(options), self._note_negative
            )
        prediction = self._model(self._carried.follow(x), *args, **kwargs)
        self._carried.saw(prediction)
        return prediction

    def _note_negative(self, results: dict[str, Any]) -> Tensor:
        self._carried.saw(results["uncond_denoised"])
        return results["denoised"]


def carrying(run: SamplerRun, carried: CarriedMove) -> SamplerRun:
    """The same run, in which moves added to `carried` reach the later steps and the output."""

    def in_ksampler() -> Tensor:
        loop = run.sampler.sampler_function

        def loop_carrying(model: Any, *args: Any, **kwargs: Any) -> Tensor:
            return carried.follow(loop(CarryingModel(model, carried), *args, **kwargs))

        with replaced(run.sampler, sampler_function=loop_carrying):
            return run.sample()

    def in_own_loop() -> Tensor:
        """Such a sampler, as CogVideoX's is, hands its latent straight to the guider."""
        model = CarryingModel(run.guider.outer_predict_noise, carried)
        with replaced(run.guider, outer_predict_noise=model):
            return carried.follow(run.sample())

    return replace(
        run, sample=in_ksampler if isinstance(run.sampler, host.KSAMPLER) else in_own_loop
    )
