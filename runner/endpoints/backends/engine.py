"""The embedded engine's process. It answers each line of JSON with another."""

import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

_MODEL_FILES = ["*.safetensors", "*.json", "*.jinja", "*.model"]
_OTHER_FORMATS = ["*/*", "consolidated*"]
_SAMPLING = (
    *("max_tokens", "temperature", "top_p", "top_k", "min_p"),
    *("presence_penalty", "frequency_penalty"),
)
# Without a limit on whitespace, a small model spends half of its tokens on line breaks.
_ON_ONE_LINE = {
    "x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
}


class Engine:
    def __init__(self, repository: str, quantisation: str) -> None:
        self._repository = repository
        self._quantisation = quantisation
        self._runner: Any = None

    def describe(self, order: dict[str, Any]) -> dict[str, Any]:
        folder = Path(self._repository).expanduser()
        revision = None
        if not folder.is_dir():
            from huggingface_hub import hf_hub_download

            folder = Path(hf_hub_download(self._repository, "config.json")).parent
            revision = folder.name
        config = json.loads((folder / "config.json").read_text("utf-8"))
        context = config.get("text_config", config).get("max_position_embeddings")
        return {"revision": revision, "context": context}

    def download(self, order: dict[str, Any]) -> dict[str, Any]:
        return {"folder": self._download()}

    def load(self, order: dict[str, Any]) -> dict[str, Any]:
        if self._runner is None:
            folder = self._download()
            # The download shows its progress. The engine's log would only bury the run's.
            with Path(os.devnull).open("w") as nowhere:
                os.dup2(nowhere.fileno(), 1)
                os.dup2(nowhere.fileno(), 2)
            from mistralrs import Runner, Which

            which: Any = Which.Plain(model_id=folder)
            self._runner = Runner(which=which, in_situ_quant=self._quantisation or None, max_seqs=1)
        return {}

    def chat(self, order: dict[str, Any]) -> dict[str, Any]:
        from mistralrs import ChatCompletionRequest

        schema = order.get("response_format", {}).get("json_schema", {}).get("schema")
        think = order.get("think")
        request = ChatCompletionRequest(
            model="default",
            messages=[
                {"role": message["role"], "content": message.get("content") or ""}
                for message in order["messages"]
            ],
            **{key: order[key] for key in _SAMPLING if key in order},
            logprobs=order.get("logprobs", False),
            top_logprobs=order.get("top_logprobs"),
            repetition_penalty=order.get("repeat_penalty"),
            enable_thinking=think and think != "off",
            reasoning_effort=None if think in ("on", "off") else think,
            grammar=schema and json.dumps(schema | _ON_ONE_LINE),
            grammar_type=schema and "json_schema",
        )
        response = self._runner.send_chat_completion_request(request)
        choice, usage = response.choices[0], response.usage
        message = {"role": "assistant", "content": choice.message.content or ""}
        if choice.message.reasoning_content:
            message["reasoning_content"] = choice.message.reasoning_content
        ended = {"message": message, "finish_reason": choice.finish_reason}
        if choice.logprobs and choice.logprobs.content:
            top = choice.logprobs.content[0].top_logprobs
            likeliest = [{"token": each.bytes, "logprob": each.logprob} for each in top]
            ended["logprobs"] = {"content": [{"top_logprobs": likeliest}]}
        return {
            "choices": [ended],
            "usage": {
                "prompt_tokens": usage.prompt_tokens,
                "completion_tokens": usage.completion_tokens,
            },
        }

    def _download(self) -> str:
        folder = Path(self._repository).expanduser()
        if folder.is_dir():
            return str(folder)
        from huggingface_hub import hf_hub_download, snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        if any(Path(hf_hub_download(self._repository, "config.json")).parent.glob("*.safetensors")):
            disable_progress_bars()
        return str(
            snapshot_download(
                self._repository, allow_patterns=_MODEL_FILES, ignore_patterns=_OTHER_FORMATS
            )
        )


def main() -> None:
    # Ctrl-C is the parent's to handle; it then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    engine = Engine(*sys.argv[1:])
    for line in sys.stdin:
        order = json.loads(line)
        try:
            answer = getattr(engine, order["do"])(order)
        except Exception as error:
            answer = {"error": str(error).partition("\n   0:")[0] or type(error).__name__}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
