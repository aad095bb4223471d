import json
import math

import pytest
import requests
from comfy_api.latest import io

from motion_guidance.harness.server import JobFailed
from motion_guidance.nodes.checks import checked
from motion_guidance.nodes.extension import NODES

NUMBERS = [
    pytest.param(node, field.id, id=f"{node.__name__}.{field.id}")
    for node in NODES
    for field in node.define_schema().inputs
    if isinstance(field, io.Float.Input)
]


@pytest.mark.parametrize(("node", "name"), NUMBERS)
def test_every_number_that_is_not_finite_is_refused_by_name(node, name):
    for value in (math.nan, -math.inf, [0.0, math.nan]):
        with pytest.raises(ValueError, match=f"`{name}` is (nan|-inf)"):
            checked(node).execute(**{name: value})


def test_nan_through_the_api_fails_that_job_alone(server):
    def run(tau):
        inputs = {"tau": tau, "omega": 6.0, "delay": 0.0}
        graph = {
            "node": {"class_type": "MotionGuidance_PiecewiseSchedule", "inputs": inputs},
            "end": {"class_type": "PreviewAny", "inputs": {"source": ["node", 0]}},
        }
        queued = requests.post(f"{server.url}/prompt", json.dumps({"prompt": graph}), timeout=60)
        return server.wait(queued.json()["prompt_id"])

    for tau in (math.nan, "nan"):
        with pytest.raises(JobFailed, match="`tau` is nan"):
            run(tau)
    assert "tau 0.2" in run(0.2)["node"]["text"][0]
