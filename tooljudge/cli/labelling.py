"""The command that records a person's word on conversations."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tooljudge.cli import options as shared
from tooljudge.console import say
from tooljudge.conversations.base.errors import InputError
from tooljudge.plaintext import counted


def label(
    conversation: Annotated[
        str, Argument(metavar="ID|FILE.csv", help="As `show` gives it, or the log's own id.")
    ],
    word: Annotated[str | None, Argument(metavar="[good|bad]", help="Your verdict.")] = None,
    message: Annotated[
        int | None, Option(metavar="N", help="The reply in which it went wrong.")
    ] = None,
    note: Annotated[str, Option(metavar="TEXT", help="Why.")] = "",
    clear: Annotated[bool, Option("--clear", help="Take the label back.")] = False,
    run: Annotated[
        int | None, Option("--run", metavar="RUN", min=1, help="Of the ids. Default: the latest.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="Where several models' logs share an id.")
    ] = None,
    db: shared.Db = None,
) -> None:
    """Say that a conversation was good or bad, which decides whether it succeeded."""
    from tooljudge.evaluator import Evaluator
    from tooljudge.report.sections.listing import outcome_word

    path = Path(conversation)
    is_file = word is None and not clear and (bool(path.suffix) or path.exists())
    if is_file and (note or model or message is not None):
        raise InputError("a file has its own messages, notes and models", "Give them as columns.")
    if not is_file and clear == (word is not None):
        raise InputError("good, bad or --clear is needed, and only one", "Give one of them.")
    with Evaluator(db) as evaluator:
        if is_file:
            words = [one.word for one in evaluator.import_labels(path, run).values()]
            counts = f"{words.count('good'):,} good and {words.count('bad'):,} bad"
            say(f"Labelled {counted(len(words), 'conversation')}: {counts}.")
            return
        result = evaluator.label(conversation, word, message, note, run=run, model=model)
    now = outcome_word(result)
    say(f"Conversation {result.id} ({result.model} on {result.scenario}) now counts as {now}.")
