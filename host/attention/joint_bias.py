"""A bias on a few text keys where text and video share one attention, in the user's own kernel."""

from collections.abc import Mapping
from contextlib import ExitStack

from torch import Tensor

from ...guidance.key_bias import KeyBias, measured_log_sums, mix_in, without_keys
from .intercept import TextAttention
from .log_sums import are_right, listening


class JointBias:
    """Biases the blocks of one forward pass by correcting what the stock kernel returns."""

    def __init__(self) -> None:
        self.trusts_kernel: bool | None = None
        """Checked in the first block only, since the answer waits for the GPU."""

    def attend(self, call: TextAttention, biases: Mapping[range, KeyBias]) -> Tensor:
        """`biases` are by the clips that they are for. Other clips get the stock attention."""
        parts = [(call.of(clips), bias) for clips, bias in biases.items()]
        with ExitStack() as stack:
            for part, bias in parts:
                stack.enter_context(without_keys(part.k, part.v, bias))
            with listening() as heard:
                output = call.as_stock()
            told = self.believed(heard, call)
        for part, bias in parts:
            place = call.place_of(part.clips)
            if told is None:
                log_sums = measured_log_sums(part.stock, part.q, part.k, part.mask, bias)
            else:
                log_sums = told[place]
            mix_in(output[place], log_sums, part.q, part.k, part.v, part.mask, bias)
        return output

    def believed(self, heard: list[Tensor], call: TextAttention) -> Tensor | None:
        if [log_sums.shape for log_sums in heard] != [call.q.shape[:3]]:
            return None
        if self.trusts_kernel is None:
            self.trusts_kernel = are_right(heard[0], call.q, call.k, call.mask)
        return heard[0] if self.trusts_kernel else None
