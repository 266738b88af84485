"""What a drafted suite covers, and what was left out of it."""

from tooljudge.authoring.drafts.outcome import Drafted
from tooljudge.report.document import Block, Paragraph, section, table

_LONGEST_REASON = 200


def draft_blocks(drafted: Drafted) -> list[Block]:
    counts = {
        "Scenarios written": len(drafted.scenarios),
        "To review among them": len(drafted.to_review) or None,
        "Duplicates merged": drafted.merged or None,
        "Dropped": len(drafted.dropped),
    }
    summary = " ".join(f"{name}: {count}." for name, count in counts.items() if count is not None)
    tools = [[name, str(count)] for name, count in drafted.by_tool.items()]
    behaviours = [
        [tag, str(drafted.planned[tag]), str(count)] for tag, count in drafted.by_behaviour.items()
    ]
    reviews = [[id, _short(reason)] for id, reason in drafted.to_review.items()]
    dropped = [[one.id, one.reason.value, _short(one.detail)] for one in drafted.dropped]
    return [
        Paragraph(summary),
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
            "These have the tag needs-review, and expect nothing until you say what is right.",
        ),
        *section("Dropped", table(["Draft", "Why", "Detail"], dropped)),
    ]


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_REASON else f"{text[:_LONGEST_REASON]}…"
