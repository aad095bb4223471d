"""Cosmos 1 and Predict2: cross-attention to zero-padded text, on 1 x 2 x 2 patches."""

from typing import Any

from .family import Block, Family, in_order


class Cosmos(Family):
    """Finds the text attention in the second of each block's three parts."""

    name = "Cosmos 1"
    host_classes = ("CosmosVideo",)
    frame_stride = 8
    folds_padding = True
    works_in_place = True

    def blocks_of(self, network: Any) -> list[Block]:
        return in_order(network.blocks.values(), "blocks.1.block.attn")


class CosmosPredict2(Family):
    """Finds the text attention in a plain stack of blocks."""

    name = "Cosmos Predict2"
    host_classes = ("CosmosPredict2",)
    frame_rate = 16
    folds_padding = True
    no_gradient = "ComfyUI's fused rotary embedding for it has no backward pass"

    def blocks_of(self, network: Any) -> list[Block]:
        return in_order(network.blocks, "cross_attn")
