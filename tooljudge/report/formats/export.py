"""A conversation as one line of `export`."""

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.label import Label
from tooljudge.conversations.model.message import Message
from tooljudge.judge.verdict import Score
from tooljudge.runner.protocols.instructions import specification
from tooljudge.store.records import Conversation


def exported(conversation: Conversation, *, stopped_early: bool = False) -> JsonObject:
    result, transcript = conversation.result, conversation.transcript
    tools = transcript.scenario.tools
    user_calls = [one.model_dump(mode="json") for one in transcript.user_calls]
    return {
        "run": result.run,
        "model": result.model,
        "scenario": result.scenario,
        "trial": result.trial,
        "passed": result.passed,
        "succeeded": result.succeeded,
        "passed_coerced": result.passed_coerced,
        "fault": result.fault and result.fault.owner,
        "fault_detail": result.fault and result.fault.detail,
        "id": result.id,
        "suite": result.suite,
        "variant": result.variant,
        "tags": list(result.tags),
        **({"source": transcript.source} if transcript.source else {}),
        **({} if transcript.reward is None else {"reward": transcript.reward}),
        **transcript.model_dump(
            mode="json", include={"logged_id", "time", "metadata"}, exclude_defaults=True
        ),
        **_label(conversation.label),
        "protocol": transcript.protocol,
        "played": result.played,
        "ended": str(transcript.ended),
        **({"tester": transcript.tester.model_dump(mode="json")} if transcript.tester else {}),
        "tools": None if tools is None else [specification(tool) for tool in tools],
        "messages": [_message(message) for message in transcript.messages],
        **({"user_calls": user_calls} if user_calls else {}),
        "findings": [finding.model_dump(mode="json") for finding in conversation.findings],
        "skipped_checks": list(result.skipped),
        "measures": result.measures,
        **({"turns": list(result.turns)} if result.turns else {}),
        "scores": {rubric: _score(score) for rubric, score in result.scores.items()},
        "verdicts": {
            judge: {
                rubric: verdict.model_dump(mode="json", exclude={"rubric"})
                for rubric, verdict in verdicts.items()
            }
            for judge, verdicts in conversation.verdicts.items()
        },
        "overrides": {rubric: one.model_dump() for rubric, one in conversation.overrides.items()},
        "stopped_early": stopped_early,
    }


def _label(label: Label | None) -> JsonObject:
    if label is None:
        return {}
    return {"label": label.word, "label_message": label.message, "label_note": label.note}


def _message(message: Message) -> JsonObject:
    fields = {"role": message.role, "content": message.content}
    line = fields | message.model_dump(mode="json", exclude_defaults=True, exclude={"calls"})
    if message.role != "assistant":
        return line
    return line | {
        "well_formed": message.well_formed,
        "calls": [{"name": call.name, "arguments": call.arguments} for call in message.calls],
        "call_ids": [call.id for call in message.calls],
    }


def _score(score: Score) -> JsonObject:
    """Whole scores are written as integers, since only a panel's median can be a fraction."""
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in score
    }
