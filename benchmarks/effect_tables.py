"""The comparisons that `effects` can run. A table's first row is its baseline."""

from dataclasses import dataclass

from ..miniature.jobs import Setup
from ..miniature.scene import Scene


@dataclass(frozen=True)
class Table:
    title: str
    kind: str
    scenes: int
    columns: tuple[str, ...]
    rows: dict[str, Setup]


def boxes(method: str, **inputs: object) -> Setup:
    return Setup("boxes").having(box_guidance={"method": method, **inputs})


def nouns(scene: Scene) -> str:
    return ", ".join(group.noun for group in scene.groups)


PLAIN, MOTION = Setup("plain"), Setup("motion_cfg")
METHODS = {"bias": boxes("bias"), "gradient": boxes("gradient")}
EVERY_METHOD = {"plain CFG": PLAIN, **METHODS, "paper": boxes("paper")}
MOTION_COLUMNS = ("travel", "Δ travel", "exact", "distortion")
BOX_COLUMNS = ("inside", "exact", "distortion")
LARGE_BOX_COLUMNS = (*BOX_COLUMNS, "travel", "Δ travel")


def each(rows: dict[str, Setup], **changes: dict[str, object]) -> dict[str, Setup]:
    return {name: setup.having(**changes) for name, setup in rows.items()}


def sweep(shift: int, steps: int, scenes: int) -> list[Table]:
    title = f"Shift {shift}, {steps} steps"
    rows = each({"plain CFG": PLAIN, **METHODS}, shift={"shift": shift}, sampler={"steps": steps})
    guided = {name: rows[name] for name in METHODS}
    return [
        Table(title, "tight", scenes, BOX_COLUMNS, guided),
        Table(title, "tight3", scenes, BOX_COLUMNS, guided),
        Table(title, "halves", scenes, LARGE_BOX_COLUMNS, rows),
    ]


MOTION_ROWS = {
    "plain CFG": PLAIN,
    "MotionCFG": MOTION,
    "the same noise on a, is, and": MOTION.having(prompt={"words": "a, is, and"}),
    "the same noise on the nouns": MOTION.having(prompt={"words": nouns}),
    "Motion Amount": Setup("amount"),
}
FOUR_STEPS: dict[str, dict[str, object]] = {
    "sampler": {"steps": 4, "cfg": 1},
    "shift": {"shift": 5},
}
COUNTING = MOTION.having(
    prompt={"target": "count"}, perturbed={"noise_strength": 0.5}, schedule={"preset": "counting"}
)

TABLES = {
    "motion": [Table("MotionCFG", "free", 48, MOTION_COLUMNS, MOTION_ROWS)],
    "paper": [
        Table(
            "euler", "tight", 24, BOX_COLUMNS, {**EVERY_METHOD, "bias and MotionCFG": Setup("both")}
        ),
        Table(
            "uni_pc",
            "tight",
            24,
            BOX_COLUMNS,
            each(EVERY_METHOD, sampler={"sampler_name": "uni_pc"}),
        ),
    ],
    "steps20": [table for shift in (3, 5, 8) for table in sweep(shift, 20, 24)],
    "steps50": [table for shift in (3, 5, 8) for table in sweep(shift, 50, 12)],
    "steps4": [Table("4 steps, cfg 1", "tight", 32, BOX_COLUMNS, each(EVERY_METHOD, **FOUR_STEPS))],
    "syntax": [
        Table(
            "The syntax loss alone",
            "mixed",
            48,
            ("wrong", "Δ wrong", "Δ travel", "exact"),
            {
                "plain CFG": PLAIN,
                "paper, syntax": boxes("paper", constraints="syntax"),
                "gradient, syntax": boxes("gradient", constraints="syntax"),
                "bias, planned boxes": boxes("bias"),
            },
        )
    ],
    "blocks": [
        Table(
            "The paper's box loss by blocks",
            "tight3",
            16,
            BOX_COLUMNS,
            {
                name: boxes("paper", constraints="boxes", first_block=first, last_block=last)
                for name, first, last in (
                    ("first half (default)", 0, 0.5),
                    ("as Attention Maps suggests", 0.17, 1),
                    ("second half", 0.5, 1),
                )
            },
        )
    ],
    "planned": [
        Table(
            "Planned layouts",
            "free3",
            40,
            ("exact", "Δ exact"),
            {"plain CFG": PLAIN, "bias": boxes("bias")},
        ),
        Table(
            "Stated directions",
            "headed",
            24,
            ("heading", "Δ heading", "exact"),
            {"plain CFG": PLAIN, "bias": boxes("bias")},
        ),
        Table(
            "Counts",
            "counted",
            40,
            ("exact", "Δ exact"),
            {"plain CFG": PLAIN, "MotionCFG, target count": COUNTING, **METHODS},
        ),
    ],
}
