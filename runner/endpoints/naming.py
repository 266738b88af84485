"""What a model's name says about it."""

import re

from tooljudge.runner.endpoints.base import ModelInfo

_START, _END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
# `a3b` in `30b-a3b` counts active parameters and `1m` in `7b-1m` is a context: the first wins.
_SIZE = re.compile(rf"{_START}(?<!\d\.)(?:\d+x|e)?\d+(?:\.\d+|_\d(?=b))?[bm]{_END}")
_QUANTISATION = re.compile(
    rf"{_START}(?:[it]?q\d(?:_?(?:[01k]|xxs|xs|xl|nl|[sml]))*|(?:b?f|fp|mxfp|nvfp|nf|int)(?:4|8|16|32)"
    rf"|w\d+a\d+|\d-?bit|afq\d|hqq\d){_END}"
)
_METHOD = re.compile(rf"{_START}(?:awq|gptq|exl[23]){_END}")
_QAT = re.compile(rf"{_START}qat{_END}")
_ROLE = re.compile(rf"{_START}(?:it|instruct|chat|gguf|mlx|latest|preview|ud|\d{{8}}){_END}")
_FILE = re.compile(r"(?:-\d{5}-of-\d{5})?\.(?:gguf|safetensors|bin)$")
_PUBLISHER = re.compile(r"^(?:meta-(?=llama)|(?:google|qwen|microsoft|mistralai)_)")
_COUNT = re.compile(r"(?:(\d+)x)?(\d+(?:\.\d+)?)([kmbt])", re.IGNORECASE)
_UNITS = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}


def info_from_name(name: str) -> ModelInfo:
    """Family, size, quantisation and QAT, each None (or False) where the name is silent."""
    text = re.sub(r"^(?:litellm|embedded):", "", name).lower()
    text = re.split(r"[/\\]", text.rstrip("/\\"))[-1]
    text = _PUBLISHER.sub("", _FILE.sub("", text))
    quantisations = list(_QUANTISATION.finditer(text)) or list(_METHOD.finditer(text))
    size, qat = _SIZE.search(text), _QAT.search(text)
    marks = [size, qat, _ROLE.search(text), re.search("[:@]", text), *quantisations]
    family = text[: min((mark.start() for mark in marks if mark), default=None)].strip("-_. ")
    return ModelInfo(
        name=name,
        # Ollama's `gemma3` and Hugging Face's `gemma-3` are one family.
        family=re.sub(r"^(gemma|llama|phi|qwen|granite)-(?=\d)", r"\1", family) or None,
        size=size[0].replace("_", ".") if size else None,
        quantisation=usual_quantisation(quantisations[-1][0]) if quantisations else None,
        qat=qat is not None,
    )


def parameters(size: str | None) -> float | None:
    """The count that a size such as `360m`, `e4b` or `8x7b` stands for."""
    if not (found := _COUNT.search(size or "")):
        return None
    experts, number, unit = found.groups()
    return int(experts or 1) * float(number) * _UNITS[unit.lower()]


def usual_quantisation(text: str) -> str:
    """Spelt as Ollama's metadata spells it."""
    return {"FP16": "F16", "FP32": "F32"}.get(text.upper(), text.upper())


def bits_a_weight(info: ModelInfo) -> int:
    """As in `Q4_K_M` or `bf16`. Zero where unknown."""
    bits = re.search(r"\d{1,2}", info.quantisation or "")
    return int(bits.group()) if bits else 0
