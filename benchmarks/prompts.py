"""How well and how fast prompts are read: make run M="benchmarks.prompts FILE".

FILE has one JSON object a line: a `prompt`, and any of the labels `motion_words`, `pairs`,
`counts` and `directions`. `optional_words` count neither way. Precision is taken only from the
labels that a row lists under `complete` (all of them by default).

Rows that have `things` also score the plan (see plan_scores.py), and rows with `muted_words` the
negated or spoken verbs that are amplified.
"""

import argparse
import json
import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..layout.planner.plan import plan
from ..prompt.read import read_prompt
from ..prompt.reading import Reading
from ..prompt.words import HAN
from .plan_scores import FAULTS, faults_of, shortfalls_of

FIELDS = ("motion_words", "pairs", "counts", "directions")
LONG = 20
"""A prompt of more words than this is long."""
Row = dict[str, Any]
Label = tuple[str, ...]
_CHINESE = re.compile(f"[{HAN}]")


def labels(row: Row, field: str) -> set[Label]:
    """In lower case, and by the last word: "ice skates" is "skates"."""
    found = set()
    for item in row.get(field, []):
        parts = [item] if isinstance(item, str) else item
        label = [re.split(r"\W+", part.lower())[-1] for part in parts]
        if field == "directions":
            label[-1] = re.sub("wards?$", "", label[-1])
        found.add(tuple(label))
    return found


def same_word(a: str, b: str) -> bool:
    """Chinese has no agreed word boundaries, so there a word may be two characters longer."""
    nested = (a in b or b in a) and abs(len(a) - len(b)) <= 2
    return a == b or (nested and bool(_CHINESE.search(a) and _CHINESE.search(b)))


def compare(gold: Row, found: Row, field: str) -> tuple[int, set[Label], set[Label]]:
    """The number of hits, the misses and the false alarms."""
    wanted, got = labels(gold, field), labels(found, field)
    missed, extra = wanted - got, got - wanted
    for label in sorted(extra):
        if close := [other for other in sorted(missed) if all(map(same_word, other, label))]:
            missed.remove(close[0])
            extra.remove(label)
    free = labels(gold, "optional_words") if field in ("motion_words", "pairs") else set()
    if field == "pairs":  # A verb that the labels give no subject may have any.
        free = (free | labels(gold, "motion_words")) - {label[1:] for label in wanted}
    extra = {label for label in extra if not any(same_word(label[-1], w) for (w,) in free)}
    return len(wanted) - len(missed), missed, extra


def misses(row: Row, reading: Reading) -> Iterator[tuple[str, list[str]]]:
    """For each chance that the row gives to miss a target: the target, and what went wrong."""
    amplified = {word.text.lower() for word, _ in reading.targets}
    for word in row.get("muted_words", ()):
        yield "Negated or spoken verbs amplified", [word] * (word.lower() in amplified)
    if "things" in row:
        layout = plan(reading)
        faults = faults_of(row, layout, reading)
        yield "Harmful plans, of all prompts", faults
        for kind, sign in FAULTS.items():
            yield f"Harmful plans, {kind}", [fault for fault in faults if sign in fault]
        if layout:
            yield "Harmful plans, of those made", faults
        if row.get("plannable"):
            wrong = faults + shortfalls_of(row, layout, reading)
            yield "No usable plan, of plannable prompts", wrong
            if not row.get("cuts"):
                yield "No plan at all, of plannable prompts in one shot", ["no plan"] * (not layout)
                yield "No usable plan, of plannable prompts in one shot", wrong


def group_of(prompt: str) -> str:
    if _CHINESE.search(prompt):
        return "Chinese"
    return "English, long" if len(prompt.split()) > LONG else "English, short"


def f1_cell(tally: Counter[str]) -> str:
    wanted, checked = tally["hits"] + tally["missed"], tally["checked hits"] + tally["extra"]
    if not wanted or not checked:
        return "-"
    precision, recall = tally["checked hits"] / checked, tally["hits"] / wanted
    return f"{2 * precision * recall / (precision + recall or 1):.3f} ({wanted})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--errors", action="store_true", help="list every miss and false alarm")
    arguments = parser.parse_args()
    lines = arguments.file.read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines if line.strip()]

    started = time.perf_counter()
    read_prompt("A dog runs. 小猫在跑。")
    print(f"Loading took {time.perf_counter() - started:.2f} s")
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    times: dict[str, list[float]] = defaultdict(list)
    targets: dict[str, list[bool]] = defaultdict(list)
    for row in rows:
        group, started = group_of(row["prompt"]), time.perf_counter()
        reading = read_prompt(row["prompt"])
        times[group].append(1000 * (time.perf_counter() - started))
        found = reading.summary()
        for target, wrong in misses(row, reading):
            targets[target].append(bool(wrong))
            if arguments.errors and wrong:
                print(f"{row['prompt']}\n  {target}: {wrong}")
        for field in (field for field in FIELDS if field in row):
            hits, missed, extra = compare(row, found, field)
            tallies[group, field].update(hits=hits, missed=len(missed))
            if field in row.get("complete", FIELDS):
                tallies[group, field].update({"checked hits": hits, "extra": len(extra)})
            if arguments.errors and (missed or extra):
                print(f"{row['prompt']}\n  {field}: missed {sorted(missed)}, extra {sorted(extra)}")

    print(f"{'F1 (labels)':16}{'prompts':>8}", *(f"{f:>13}" for f in FIELDS), " ms median, max")
    for group, spent in sorted(times.items()):
        cells = (f"{f1_cell(tallies[group, field]):>13}" for field in FIELDS)
        print(
            f"{group:16}{len(spent):8}",
            *cells,
            f" {statistics.median(spent):.2f}, {max(spent):.2f}",
        )
    for target, wrongs in sorted(targets.items()):
        print(f"{target}: {sum(wrongs)} of {len(wrongs)} ({sum(wrongs) / len(wrongs):.1%})")


if __name__ == "__main__":
    main()
