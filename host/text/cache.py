"""A model's latest answers, so that a change to `words` alone does not run it again."""

import logging
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ..editor.reports import running_node

KEPT = 16
"""For each model: the prompts of a long video's chunks, and a negative. They are freed with it."""

Answer = TypeVar("Answer")
logger = logging.getLogger("motion_guidance")
_answers: WeakKeyDictionary[Any, dict[Hashable, Any]] = WeakKeyDictionary()


def cached(model: Any, question: Hashable, ask: Callable[[], Answer], name: str) -> Answer:
    """Only in a server's job, where the host's own cache also takes outputs to be unchanging."""
    if running_node() is None:
        return ask()
    answers = _answers.setdefault(model, {})
    if question in answers:
        logger.info("Motion Guidance: same prompt, so the %s was not run again.", name)
    answers[question] = answers.pop(question) if question in answers else ask()
    if len(answers) > KEPT:
        del answers[next(iter(answers))]
    return answers[question]
