"""A sampler's positive cond with its words and boxes laid onto the model's rows and tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ...guidance.losses import Region
from ...guidance.maps import fold_padding, word_selector
from ...guidance.token_grid import TokenGrid
from ...layout.matching import check_names
from ...layout.model import Layout, Track
from ...layout.regions import regions, tracks_by_word
from ...prompt.reading import Reading, Word
from ..families.family import Family
from ..sampling.run import is_active
from ..sampling.start_image import Planned, planned_layout, require_no_start_image
from ..text.marked_prompt import Cond, MarkedPrompt


@dataclass(frozen=True)
class GuidedPrompt:
    cond: Cond
    grid: TokenGrid
    words: tuple[Word, ...]
    """The words that have maps. Regions and pairs hold indices into it."""
    selector: Tensor
    padding_bias: Tensor
    regions: tuple[Region, ...]
    """Nouns and verbs, which the box loss acts on."""
    phrase_regions: tuple[Region, ...]
    """Those and the rest of each noun phrase, which the bias acts on."""
    pairs: tuple[tuple[int, int], ...]

    def is_active(self, timestep: Tensor) -> bool:
        return is_active(self.cond, float(timestep[0]))


def layouts_for(
    layout: Layout | None, marked: Sequence[tuple[Cond, MarkedPrompt]], mask: Tensor | None = None
) -> list[Layout]:
    """The boxes of each of several combined prompts: those that it names, or else a plan."""
    conds, readings = [cond for cond, _ in marked], [mark.reading for _, mark in marked]
    if not layout or isinstance(layout, Planned):
        require_no_start_image(conds, mask)
    if len({reading.text for reading in readings}) == 1:
        return [layout or planned_layout(readings[0], conds)] * len(marked)
    if not layout:
        raise ValueError(
            "The positive combines several prompts, and a plan for each would put their subjects "
            "in the same places. Connect boxes for all of them."
        )
    check_names(layout, readings)
    return [tuple(track for track in layout if names(track, reading)) for reading in readings]


def names(track: Track, reading: Reading) -> bool:
    try:
        check_names((track,), [reading])
    except ValueError:
        return False
    return True


def guided_prompt(
    family: Family,
    cond: Cond,
    mark: MarkedPrompt,
    layout: Layout,
    latent: Tensor,
    more_words: Sequence[Word] = (),
) -> GuidedPrompt:
    """The words that have boxes get maps, and so do `more_words`."""
    if "area" in cond:
        raise ValueError(
            "The positive has an area (Conditioning Set Area), which crops the frame that the "
            "boxes refer to. Remove it, or use Conditioning Set Mask."
        )
    reading, grid = mark.reading, family.grid(latent.shape, cond)
    core, phrases = (tracks_by_word(layout, reading, whole) for whole in (False, True))
    mark.require_tokens(core)
    candidates = {*phrases, *more_words}
    words = tuple(sorted(word for word in candidates if mark.token_indices.get(word)))
    index = {word: place for place, word in enumerate(words)}

    text = cond["model_conds"]["c_crossattn"].cond
    padding_bias = fold_padding(text) if family.folds_padding else torch.zeros(text.shape[1])
    selector = word_selector([mark.token_indices[word] for word in words], len(padding_bias))
    return GuidedPrompt(
        cond=cond,
        grid=grid,
        words=words,
        selector=selector.to(latent.device),
        padding_bias=padding_bias.to(latent.device),
        regions=regions(core, words, grid, latent.device),
        phrase_regions=regions(phrases, words, grid, latent.device),
        pairs=tuple((index[n], index[v]) for n, v in reading.pairs if n in index and v in index),
    )
