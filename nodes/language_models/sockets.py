"""What the language model nodes share."""

from comfy_api.latest import io

from .. import common

CATEGORY = f"{common.CATEGORY}/language models"


def max_tokens_input() -> io.Input:
    return io.Int.Input(
        "max_tokens",
        default=1024,
        min=16,
        max=8192,
        tooltip="The longest reply allowed. Words need about 200 tokens, and a layout about 200 "
        "for each subject. Raise it if a reply is cut off.",
    )


def language_model_output() -> io.Output:
    return common.LanguageModelSocket.Output(
        display_name="language_model",
        tooltip="For Motion Token Extract (words and pairs) or Box Prior (a layout).",
    )
