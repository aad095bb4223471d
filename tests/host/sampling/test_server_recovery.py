import pytest
import torch

from motion_guidance.benchmarks.endurance import census, job, run_round, with_fault
from motion_guidance.harness.server import JobFailed, serve
from motion_guidance.miniature.jobs import latents_of

FAULTS = {
    "error": "Injected",
    "out of memory": "Injected|Set method to `bias`",
    "cancel": "execution_interrupted",
}
# Of the two steps, the first is guided by everything and the second by no MotionCFG.
PHASES = [("gradient forward", 0), ("gradient backward", 0), ("sampling", 0), ("sampling", 1)]


def graph(workflow):
    return job(workflow, "gradient", 1, "a dog is running", "euler")


@pytest.fixture(scope="module")
def fresh():
    """A new server, and its first two results. This cache keeps only the last job's nodes."""
    with serve("--cache-classic") as server:
        yield server, {name: latent(server, graph(name)) for name in ("plain", "both")}


def latent(server, graph):
    return latents_of(server, server.run(graph))


@pytest.mark.parametrize(("phase", "after"), PHASES)
@pytest.mark.parametrize("kind", FAULTS)
def test_after_a_failure_a_stock_job_is_a_fresh_servers(fresh, kind, phase, after):
    server, first = fresh
    with pytest.raises(JobFailed, match=FAULTS[kind]):
        server.run(with_fault(graph("both"), kind, phase, after))
    runs = server.log().count("2/2 [")
    assert torch.equal(latent(server, graph("plain")), first["plain"])
    assert server.log().count("2/2 [") > runs, "the result came from the cache"


def test_a_guided_job_does_not_depend_on_the_jobs_before_it(fresh):
    server, first = fresh
    server.run(job("both", "bias", 2, "a cat is climbing", "uni_pc"))
    assert torch.equal(latent(server, graph("both")), first["both"])
    assert not torch.allclose(first["both"], first["plain"], atol=1e-3)


def test_mixed_jobs_leave_no_tensor_behind(fresh):
    server, _ = fresh
    run_round(server)
    before = census(server)
    run_round(server)
    after = census(server)
    assert after["tensors"] <= before["tensors"]
    assert after["tensor bytes"] <= before["tensor bytes"]
