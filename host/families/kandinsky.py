"""Kandinsky 5: cross-attention in the visual blocks, on 1 x 2 x 2 patches."""

from typing import Any

from .family import Block, Family, in_order


class Kandinsky(Family):
    """Finds the text attention in the visual blocks, which follow the text's own."""

    name = "Kandinsky 5"
    host_classes = ("Kandinsky5",)

    def blocks_of(self, network: Any) -> list[Block]:
        return in_order(network.visual_transformer_blocks, "cross_attention")
