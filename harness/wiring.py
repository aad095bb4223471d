"""Wire the pack's guidance nodes in front of each sampler of an API workflow."""

from itertools import count
from typing import Any

from .server import Graph
from .workflow import GUIDER, Schemas, Wire, add, positive_of, samplers

BOX_PRIOR = "MotionGuidance_BoxPrior"


def add_new(graph: Graph, name: str, kind: str, schemas: Schemas, **inputs: Any) -> Wire:
    """A node whose id is `name`, with a number after it if that is taken."""
    ids = (f"{name} {number}" if number > 1 else name for number in count(1))
    return add(graph, next(id for id in ids if id not in graph), kind, schemas, **inputs)


def patch_models(graph: Graph, name: str, kind: str, schemas: Schemas, **inputs: Any) -> None:
    for sampler in samplers(graph).values():
        sampler["model"] = add_new(graph, name, kind, schemas, model=sampler["model"], **inputs)


def motion_amount(graph: Graph, schemas: Schemas) -> None:
    patch_models(graph, "amount", "MotionGuidance_MotionAmount", schemas)


def motion_cfg(graph: Graph, schemas: Schemas) -> None:
    """The long form, whose nodes have every input."""
    schedule = add_new(graph, "schedule", "MotionGuidance_PiecewiseSchedule", schemas)
    for sampler in samplers(graph).values():
        positive, kind = positive_of(sampler), "MotionGuidance_PerturbedConditioning"
        inputs = {
            "model": sampler["model"],
            "positive": positive,
            "negative": sampler.get("negative", positive),
            "perturbed": add_new(graph, "perturbed", kind, schemas, conditioning=positive),
            "schedule": schedule,
        }
        guider, _ = add_new(graph, "guider", GUIDER, schemas, **inputs)
        sampler["model"] = [guider, 1]


def boxes(graph: Graph, schemas: Schemas, **prior: Any) -> None:
    """`prior` holds Box Prior's inputs. With none, the guidance node plans for itself."""
    for sampler in samplers(graph).values():
        inputs = {"model": sampler["model"]}
        if prior:
            given = {"conditioning": positive_of(sampler), **prior}
            inputs["boxes"] = add_new(graph, "boxes", BOX_PRIOR, schemas, **given)
        kind = "MotionGuidance_SyntaxAttentionGuidance"
        sampler["model"] = add_new(graph, "box_guidance", kind, schemas, **inputs)
