"""The nodes' schemas and tooltips, by topic. Each topic lists its own in `NODES`."""
