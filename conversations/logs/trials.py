"""Trial numbers for conversations that were held elsewhere."""

Task = tuple[str, ...]


class Trials:
    """One model's conversations on one task are its trials, whatever numbers they came with."""

    def __init__(self) -> None:
        self._highest: dict[Task, int] = {}
        self._taken: set[tuple[Task, int]] = set()

    def __contains__(self, task: Task) -> bool:
        return task in self._highest

    def take(self, task: Task, wanted: int) -> int:
        """The wanted number if it is free, or else one past the highest."""
        highest = self._highest.get(task, 0)
        trial = highest + 1 if (task, wanted) in self._taken else wanted
        self._taken.add((task, trial))
        self._highest[task] = max(highest, trial)
        return trial
