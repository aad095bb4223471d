"""Whether the sampler that finishes a split run has the same guidance as the one that began it."""

from .graph import Graph


def goes_on_with(kind: str, graph: Graph, sampler: str) -> bool:
    """Whether a node of this kind is on the model of whatever takes over `sampler`'s latent."""
    models = _models(graph, sampler)
    # A sampler with two models, as for Wan 2.2, takes over from itself.
    if len(models) < 2:
        later = (node for node in graph.downstream(sampler)[1:] if graph.link(node, "latent_image"))
        models = _models(graph, next(later, ""))
    return bool(models) and all(kind in map(graph.kind, graph.upstream(m)) for m in models)


def _models(graph: Graph, sampler: str) -> list[str]:
    """The nodes that give a sampler its models."""
    if guider := graph.link(sampler, "guider"):
        return _models(graph, guider.node)[:1]
    names = (name for name in graph.inputs(sampler) if "model" in name)
    return [link.node for name in names if (link := graph.link(sampler, name))]
