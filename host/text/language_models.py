"""Language models that run here: one that ComfyUI holds as a CLIP, or one from transformers."""

import gc
from dataclasses import dataclass
from typing import Any

import torch

from ..compat import host

WORKING_BYTES = 2**30


@dataclass(frozen=True)
class ClipLanguageModel:
    """Asks as the host's Generate Text does, without sampling. The host manages its memory."""

    clip: Any
    max_tokens: int

    def __post_init__(self) -> None:
        modules = self.clip.cond_stage_model.modules()
        if not any(hasattr(module, "sample_token") for module in modules):
            raise ValueError(
                "This CLIP cannot write text: T5 and CLIP encoders never can, nor any encoder on "
                "a ComfyUI without the Generate Text node. Load one that Generate Text accepts, "
                "such as Qwen3 or Gemma 3, or use Language Model (Transformers)."
            )

    def __call__(self, question: str) -> str:
        tokens = self.clip.tokenize(question, skip_template=False, min_length=1, thinking=False)
        reply = self.clip.generate(tokens, do_sample=False, max_length=self.max_tokens)
        return self.clip.decode(reply)


@dataclass(frozen=True)
class TransformersLanguageModel:
    """Loads for each question and frees the weights after it: the video model needs the room."""

    name: str
    max_tokens: int
    device: torch.device

    def __call__(self, question: str) -> str:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(self.name, trust_remote_code=False)
        if not tokenizer.chat_template:
            raise ValueError(
                f"{self.name} has no chat template, so it cannot follow instructions. Name an "
                "instruction-tuned model, such as Qwen/Qwen2.5-7B-Instruct."
            )
        inputs = tokenizer.apply_chat_template(
            [{"role": "user", "content": question}],
            add_generation_prompt=True,
            enable_thinking=False,
            return_dict=True,
            return_tensors="pt",
        ).to(self.device)
        model = AutoModelForCausalLM.from_pretrained(
            self.name,
            # Most processors emulate half precision, several times more slowly.
            torch_dtype=torch.float32 if self.device.type == "cpu" else "auto",
            use_safetensors=True,
            trust_remote_code=False,
        )
        try:
            host.free_memory(model.get_memory_footprint() + WORKING_BYTES, self.device)
            tokens = model.to(self.device).generate(
                **inputs,
                do_sample=False,
                max_new_tokens=self.max_tokens,
                streamer=Progress(self.max_tokens),
            )
        finally:
            # After an error or a Cancel, the traceback still refers to the model.
            model.to("meta")
            gc.collect()
            host.soft_empty_cache()
        return tokenizer.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)


class Progress:
    """A transformers streamer that moves the node's bar and honours Cancel at each token."""

    def __init__(self, total: int) -> None:
        self.bar = host.ProgressBar(total)

    def put(self, tokens: torch.Tensor) -> None:
        host.throw_exception_if_processing_interrupted()
        self.bar.update(1)

    def end(self) -> None:
        self.bar.update_absolute(self.bar.total)
