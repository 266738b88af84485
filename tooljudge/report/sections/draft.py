"""What a drafted suite covers, and what was left out of it."""

from tooljudge.authoring.drafts.outcome import Drafted
from tooljudge.plaintext import counted
from tooljudge.report.document import Block, Paragraph, section, table

_LONGEST_REASON = 200
_MOST_IDS = 10


def draft_blocks(drafted: Drafted) -> list[Block]:
    counts = {
        "Scenarios written": len(drafted.scenarios),
        "To review among them": len(drafted.to_review) or None,
        "Duplicates merged": drafted.merged or None,
        "Dropped": len(drafted.dropped),
    }
    summary = " ".join(f"{name}: {count}." for name, count in counts.items() if count is not None)
    tools = [[name, str(count)] for name, count in drafted.by_tool.items()]
    tools = tools if drafted.planned or any(drafted.by_tool.values()) else []
    behaviours = [
        [tag, str(drafted.planned[tag]), str(count)] for tag, count in drafted.by_behaviour.items()
    ]
    reviews = [[id, _short(reason)] for id, reason in drafted.to_review.items()]
    dropped = [[one.id, one.reason.value, _short(one.detail)] for one in drafted.dropped]
    return [
        Paragraph(summary),
        *_unchecked(drafted),
        *_unplaced(drafted),
        *section(
            "Coverage",
            [
                *table(["Tool", "Scenarios that need it"], tools),
                *table(["Behaviour", "Planned", "Written"], behaviours),
            ],
        ),
        *section(
            "To review",
            table(["Scenario", "Why"], reviews),
            "These have the tag needs-review, and expect no call until you say what is right.",
        ),
        *section("Dropped", table(["Draft", "Why", "Detail"], dropped)),
    ]


def _unchecked(drafted: Drafted) -> list[Block]:
    writes = sum(
        not (tool and tool.read_only)
        for scenario in drafted.unchecked
        for turn in scenario.turns
        for call in (turn.expect.required_calls if turn.expect else ())
        for tool in [scenario.tool(call.name)]
    )
    text = (
        f"{counted(writes, 'write')} in {counted(len(drafted.unchecked), 'scenario')}, which no "
        "reward, judge or person has approved. They may be mistakes, so results on them are called "
        "agreement. Judge or label the logs, and draft with --from-run."
    )
    return [Paragraph(text, lead="Tagged unchecked:")] if writes else []


def _unplaced(drafted: Drafted) -> list[Block]:
    ids = ", ".join(drafted.unplaced[:_MOST_IDS]) + (", …" if drafted.unplaced[_MOST_IDS:] else "")
    text = (
        f"{counted(len(drafted.unplaced), 'failed conversation')} ({ids}), as nothing says "
        "where or why they failed. Judge them, or: tooljudge label ID bad --message N"
    )
    return [Paragraph(text, lead="Not cut:")] if drafted.unplaced else []


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_REASON else f"{text[:_LONGEST_REASON]}…"
