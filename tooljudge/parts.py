"""tooljudge's other packages have common names, which a user's own files can hide."""

from importlib.util import find_spec
from pathlib import Path

_PARTS = ("conversations", "rubrics", "runner", "judge")


def check_parts() -> None:
    home = Path(__file__).resolve().parents[1]
    for name in _PARTS:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != home / name:
            raise ImportError(
                f"{spec.origin} hides tooljudge's own `{name}` package. "
                "Rename it, or run Python with -P."
            )
