"""What attention guidance must know of AnimateDiff-Evolved, which works through wrappers."""

from typing import Any

from ..compat import host

# First-version motion modules normalise over the whole clip, so it is part of their network.
GROUP_NORM = "ADE_groupnormed_diffusion_model"


def require_whole_clip(options: dict[str, Any]) -> None:
    if state := options["transformer_options"].get("ADGS"):
        sizes = state.create_exposed_params()
        if (sizes["context_length"] or sizes["full_length"]) < sizes["full_length"]:
            raise ValueError(
                "Boxes cannot follow AnimateDiff's context windows. Remove its context options, "
                "shorten the clip, or use Motion Amount alone."
            )


def wrappers_for_gradient(wrappers: dict[str, dict[Any, Any]]) -> dict[str, Any]:
    """Those without which the gradient pass would run another network than sampling does."""
    if any(str(key).startswith("ADE_") for key in wrappers.get(host.APPLY_MODEL, {})):
        raise ValueError(
            "The gradient pass cannot give AnimateDiff's image and camera adapters their input. "
            "Set method to `bias`."
        )
    found = wrappers.get(host.DIFFUSION_MODEL, {})
    return {host.DIFFUSION_MODEL: {key: found[key] for key in found.keys() & {GROUP_NORM}}}
