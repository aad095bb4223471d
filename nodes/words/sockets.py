"""The inputs that the word nodes share."""

from comfy_api.latest import io

from ...prompt.overrides.apply import WORDS_HELP


def choice_inputs() -> list[io.Input]:
    return [
        io.Combo.Input(
            "target",
            options=["motion", "count"],
            tooltip="Which words are guided: motion verbs for more movement, or "
            "number words for the right number of things.",
        ),
        io.String.Input("words", default="", tooltip=WORDS_HELP),
        io.Boolean.Input(
            "camera_words",
            default=True,
            tooltip="Count camera moves (pans, zooms) as motion words. Turn it off to "
            "strengthen the subjects' motion alone.",
        ),
    ]
