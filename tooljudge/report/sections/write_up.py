"""Each model in prose: what it can be trusted with, and the reason for each of its scores."""

from collections.abc import Sequence

from tooljudge.analysis.choice import FORBIDDEN, GOOD_ENOUGH
from tooljudge.analysis.statistics import TOP_SCORE, Estimate
from tooljudge.analysis.summary.mistakes import BY_JUDGE, BY_PERSON
from tooljudge.analysis.summary.schema import Failure, Mistakes, ModelReport, Report, Typical
from tooljudge.judge.causes import LABELLED_BAD, LOW_REWARD
from tooljudge.plaintext import counted, listed, percent, shortened
from tooljudge.report.document import Block, Heading, Item, Paragraph, bullets
from tooljudge.report.sections import numbers
from tooljudge.rubrics.checks.registry import CHECKS

_ABILITIES = {
    "adherence": "follow instructions",
    "selection": "choose the right tool",
    "extraction": "fill in arguments",
    "graceful_failure": "cope when a tool fails or none fits",
    "parallel": "make independent calls together",
    "composite": "carry one call's result into the next",
    "planning": "see a task through",
    "output": "report results accurately",
}
_ENOUGH = 8
"""The fewest scenarios on which to call a model reliable."""
_RARELY, _OFTEN = 0.05, 0.15
"""Trust allows a mistake in the first share of conversations. Serious ones in the second end it."""
_SOUND_SCORE = 4.5
_MOST_NAMED = 3
_LONGEST_REQUEST, _LONGEST_QUOTE, _LONGEST_REASON = 90, 130, 170


def write_ups(report: Report) -> list[Block]:
    """In the order of the ranking."""
    models = {model.name: model for model in report.models}
    blocks: list[Block] = []
    for one in report.ranking:
        model = models[one.model]
        items = [
            _justified(model, rubric, title)
            for rubric, title in report.rubrics.items()
            if model.rubrics[rubric].applies
        ]
        if untested := [
            title for key, title in report.rubrics.items() if not model.rubrics[key].applies
        ]:
            items.append(
                Item(
                    f"No scenario tests {'these' if untested[1:] else 'this'}.",
                    f"{listed(untested)}: N/A.",
                )
            )
        sentences = [_record(model, one.success_rate, report), *_trust(model, one.success_rate)]
        blocks += [Heading(3, model.name), Paragraph(" ".join(sentences)), *bullets(items)]
    return blocks


def habit(failure: Failure, report: Report) -> str:
    """The words that follow a model's name."""
    if failure.cause in report.rubrics:
        return f"lost marks for {report.rubrics[failure.cause]}"
    is_worded = failure.cause in CHECKS or failure.cause in (LABELLED_BAD, LOW_REWARD)
    return _continued(failure.meaning) if is_worded else "gave a wrong answer"


def _continued(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:].rstrip(".")


def _record(model: ModelReport, success: Estimate, report: Report) -> str:
    if success.worst is None or (not success.n and success.best == 1):
        return "None of its conversations is known to have succeeded or failed."
    rate = numbers.extremes(success, points=True) or percent(success.mean or 0)
    verb = "agreed with the logs" if report.agreement else "succeeded"
    text = f"It {verb} in {rate} of {counted(model.scenarios, 'scenario')}"
    if success.gaps:
        text += f" ({numbers.missing(success)})"
    if model.failures and success.best != 1:
        text += f", and where it failed it most often {habit(model.failures[0], report)}"
    return f"{text}."


def _trust(model: ModelReport, success: Estimate) -> list[str]:
    """Mistakes that were seen count against a model. Only a full, read record counts for it."""
    seen = {
        rubric: one
        for rubric, one in model.mistakes.items()
        if rubric in _ABILITIES and not model.rubrics[rubric].distrusted
    }
    shares = {rubric: one.serious / one.conversations for rubric, one in seen.items()}
    worst_first = sorted(shares, key=shares.__getitem__, reverse=True)
    weak = [key for key in worst_first if shares[key] >= _OFTEN and seen[key].serious > 1]
    slips = (key for key in worst_first if seen[key].wrong > _RARELY * seen[key].conversations)
    shaky = [key for key in slips if key not in weak]
    forbidden = model.findings.get(FORBIDDEN, 0)
    # Marks that were lost to other kinds of mistake do not convict, but they do not earn trust.
    marked = [
        k for k, one in seen.items() if one.wrong + one.knock_on > _RARELY * one.conversations
    ]
    doubted = {*weak, *marked, *(CHECKS[FORBIDDEN].effects.ceilings if forbidden else ())}
    rest = {key: model.rubrics[key] for key in _ABILITIES if key not in doubted}
    unknown = [key for key, one in rest.items() if one.applies and one.worst != one.best]
    known = {key: one for key, one in rest.items() if key not in unknown and one.n >= _ENOUGH}
    sound = [key for key, one in known.items() if (one.mean or 0) >= _SOUND_SCORE]
    if success.best is not None and success.best < GOOD_ENOUGH and model.scenarios >= _ENOUGH:
        can = "That is too seldom to trust it with tools like these"
    elif sound and (success.worst or 0) >= GOOD_ENOUGH:
        can = f"On this evidence it can be trusted to {_able(sound, 'and')}"
    elif model.scenarios < _ENOUGH:
        can = "" if weak else "That is too little to say what it can be trusted with"
    else:
        can = "Nothing here shows yet what it can be trusted with"
    cannot = []
    if forbidden:
        cannot.append(f"it made a forbidden call in {counted(forbidden, 'conversation')}")
    if weak:
        cannot.append(f"it cannot be trusted to {_able(weak[:_MOST_NAMED], 'or')}")
    elif shaky:
        cannot.append(f"it sometimes fails to {_able(shaky[:_MOST_NAMED], 'or')}")
    if 0 < len(unknown) <= _MOST_NAMED:
        cannot.append(f"it is not yet known whether it can {_able(unknown, 'or')}")
    return [f"{one[0].upper()}{one[1:]}." for one in (can, "; ".join(cannot)) if one]


def _able(rubrics: Sequence[str], joint: str) -> str:
    return listed([_ABILITIES[rubric] for rubric in rubrics], joint)


def _justified(model: ModelReport, rubric: str, title: str) -> Item:
    found, mistakes = model.rubrics[rubric], model.mistakes.get(rubric)
    sentences = []
    if found.distrusted:
        sentences.append("This is the word of a judge that has not passed its check.")
    if mistakes:
        sentences.append(_how_often(mistakes, is_bound=found.upper_bound and not found.gaps))
    if mistakes and mistakes.typical:
        sentences.append(_example(mistakes.typical, mistakes.cause))
    if mistakes and mistakes.wrong and mistakes.knock_on:
        sentences.append(f"Other kinds of mistake cost it marks in {mistakes.knock_on:,} more.")
    if not mistakes and found.upper_bound and found.mean is not None and found.mean < TOP_SCORE:
        sentences.append("A mistake that the rules found caps it. It takes a judge to tell more.")
    elif not mistakes:
        why = "None of its conversations was scored." if found.gaps else "It takes a judge to tell."
        sentences.append(why)
    lead = f"{title}: {numbers.score_cell(found).bracketed}."
    typical = mistakes and mistakes.typical
    anchor = numbers.conversation_anchor(typical.place.conversation) if typical else ""
    return Item(" ".join(sentences), lead, anchor)


def _how_often(found: Mistakes, *, is_bound: bool) -> str:
    total = counted(found.conversations, "conversation")
    if found.knock_on and not found.wrong:
        return (
            f"No mistake of this kind was found in {total}, but other kinds cost it marks in "
            f"{found.knock_on:,}."
        )
    if not found.wrong:
        if is_bound:
            return f"The rules found no mistake in {total}, but no judge read the wording."
        return f"It made no mistake in {total}."
    text = f"It went wrong in {'at least ' if is_bound else ''}{found.wrong:,} of {total}"
    if found.wrong == found.conversations > 1:
        text = f"It went wrong in all {total}"
    if found.cause in CHECKS:
        way = f"it {_continued(CHECKS[found.cause].meaning)}"
    elif found.cause in (BY_JUDGE, BY_PERSON):
        way = f"{'the judge' if found.cause == BY_JUDGE else 'a person'} marked it down"
    else:
        return f"{text}."
    if found.with_cause == found.wrong:
        return f"{text}, where {way}."
    return f"{text}. In {found.with_cause:,} of them {way}."


def _example(one: Typical, cause: str) -> str:
    if one.called:
        did = f"it called {shortened(one.called, _LONGEST_QUOTE)}"
    else:
        did = f"it said “{_cut(one.said, _LONGEST_QUOTE)}”" if one.said else "it said nothing"
    request = _cut(one.asked, _LONGEST_REQUEST)
    text = f"Asked “{request}”, {did}" if request else f"In one, {did}"
    reason = _cut(one.reason, _LONGEST_REASON).rstrip(".")
    if reason and cause not in (BY_JUDGE, BY_PERSON):
        is_sentence = reason.split()[0].istitle()
        return f"{_ended(text)} {_ended(reason)}" if is_sentence else f"{text}; {_ended(reason)}"
    whose = "The judge's" if cause == BY_JUDGE else "Their"
    return _ended(text) + (f" {whose} reason: {_ended(reason)}" if reason else "")


def _cut(text: str, limit: int) -> str:
    """After a whole word, unless that would lose most of it."""
    head = text[:limit].rpartition(" ")[0]
    return f"{head}…" if len(text) > limit and len(head) > limit / 2 else shortened(text, limit)


def _ended(text: str) -> str:
    return text if text.removesuffix("”").endswith((".", "!", "?", "…")) else f"{text}."
