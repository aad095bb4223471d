"""The word lists that LemmInflect and HanTa install, loaded on first use."""

import gzip
import pickle
import struct
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

Lemmas = dict[str, tuple[str, ...]]
"""What a word is a form of, by word class: NOUN, VERB, AUX, ADJ or ADV."""


def lemmas(word: str) -> Lemmas:
    return _lemma_table().get(word.lower(), {})


@cache
def gradable() -> frozenset[str]:
    """The adjectives that have a comparative."""
    rows = _lemma_table().items()
    return frozenset(lemma for word, row in rows for lemma in row.get("ADJ", ()) if lemma != word)


def corpus_tags(word: str) -> list[tuple[str, float]]:
    """The word's tags in the British National Corpus with log probabilities, likeliest first."""
    return _tagger().tag_word(word, casesensitive=False)


def _installed(package: str, name: str) -> Path:
    return Path(str(distribution(package).locate_file(f"{package}/{name}")))


@cache
def _lemma_table() -> dict[str, Lemmas]:
    """Read from its files, as importing LemmInflect would import spaCy, however broken that is."""
    common = gzip.decompress(_installed("lemminflect", "resources/lemma_lu.csv.gz").read_bytes())
    overrides = _installed("lemminflect", "resources/lemma_overrides.csv").read_bytes()
    table: dict[str, Lemmas] = {}
    for line in (common + overrides).decode().splitlines():
        if line.strip() and not line.startswith("#"):
            word, kind, found = line.strip().split(",")
            table.setdefault(word, {})[kind.upper()] = tuple(found.split("/"))
    return table


class _ModelReader(pickle.Unpickler):
    """Reads HanTa's numbers as floats. They were pickled by a NumPy that older ones cannot read."""

    def find_class(self, module: str, name: str) -> Any:
        if name == "scalar":
            return lambda _, data: struct.unpack("<d", data)[0]
        return super().find_class(module, name)


@cache
def _tagger() -> Any:
    """HanTa's own loader would take a file of the same name in the working directory first."""
    from HanTa.HanoverTagger import HanoverTagger

    with gzip.open(_installed("HanTa", "morphmodel_en.pgz")) as file:
        tagger = HanoverTagger(None, _ModelReader(file).load())
    tagger.strict = False  # It guesses at unknown words, as it does when it loads the file itself.
    return tagger
