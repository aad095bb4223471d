"""Copies of a sampler's conds that say something else."""

from collections.abc import Callable
from uuid import UUID, uuid5

from torch import Tensor

from ..families.family import Family
from ..text.marked_prompt import Cond


def perturbed_uuid(cond: Cond) -> UUID:
    """The id of a positive cond's perturbed copy."""
    return uuid5(cond["uuid"], "perturbed")


def with_text(family: Family, cond: Cond, change: Callable[[Tensor], Tensor]) -> Cond:
    """The cond with only its text changed: start images, masks and controls carry over."""
    model_conds = {**cond["model_conds"], **family.changed_text(cond, change)}
    return {**cond, "model_conds": model_conds, "uuid": perturbed_uuid(cond)}
