"""A layout from a language model, as in S²AG-Vid."""

from ...prompt.llm.questions import CANVAS, question
from ...prompt.llm.read import LanguageModel
from ...prompt.llm.reply import useless, without_thinking
from ...prompt.reading import Reading
from ..formats.text import parse_layout
from ..matching import assign
from ..model import Layout


def layout_from(model: LanguageModel, reading: Reading) -> Layout:
    """The model's boxes. Each one's name is in the prompt."""
    reply = model(question("layout", reading.text))
    answer = without_thinking(reply)
    try:
        layout = parse_layout(answer, CANVAS, CANVAS)
        assign(layout, reading)
    except ValueError as error:
        raise useless(reply, f"is no layout of this prompt ({error})") from None
    return layout
