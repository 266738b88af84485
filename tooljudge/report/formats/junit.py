"""JUnit XML for CI: a suite for each model, and a case for each conversation."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tooljudge.analysis.failures import mistakes_of
from tooljudge.analysis.summary.schema import ModelReport, Report
from tooljudge.judge.verdict import failed_rubrics
from tooljudge.plaintext import printable
from tooljudge.report.sections import numbers
from tooljudge.report.sections.judging import scorer_lines
from tooljudge.report.sections.transcript import bound_text, outcome_text
from tooljudge.report.sections.turns import named_estimates
from tooljudge.store import Store
from tooljudge.store.records import Result

_TOTALS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def to_junit(store: Store, report: Report) -> str:
    root = Element("testsuites", name="tooljudge")
    caveats = [*scorer_lines(report), *report.warnings]
    caveats += [note for run in report.runs for note in run.notes]
    for model in report.models:
        suite = _add(root, "testsuite", name=model.name)
        _properties(suite, model, report)
        for result in store.results(model.run, model.model):
            _case(suite, store, model, result)
        _add(suite, "system-out", "\n".join(caveats))
        _count(suite)
    _count(root)
    # JUnit schemas allow `skipped` only on a suite.
    del root.attrib["skipped"]
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: printable(v) for key, v in attributes.items()})
    element.text = printable(text) or None
    return element


def _count(element: Element) -> None:
    tags = Counter(child.tag for child in element.iter())
    element.set("tests", str(tags["testcase"]))
    for total, tag in _TOTALS.items():
        element.set(total, str(tags[tag]))


def _properties(suite: Element, model: ModelReport, report: Report) -> None:
    properties = _add(suite, "properties")
    _add(properties, "property", name="run", value=str(model.run))
    chance = next(one.chance_best for one in report.ranking if one.model == model.name)
    if chance is not None:
        _add(properties, "property", name="chance_best", value=str(chance))
    if model.name == report.recommended:
        _add(properties, "property", name="recommended", value="true")
    for name, found in [("overall", model.overall_estimate), *model.rubrics.items()]:
        _add(properties, "property", name=name, value=numbers.score_cell(found).text)
    if model.stopped:
        _add(properties, "property", name="stopped_early", value=model.stopped.why)
    if model.overall_lacks:
        _add(properties, "property", name="overall_lacks", value=" ".join(model.overall_lacks))
    for name, found in named_estimates(model.accuracy).items():
        _add(properties, "property", name=name, value=numbers.rate_cell(found).bracketed)


def _case(suite: Element, store: Store, model: ModelReport, result: Result) -> None:
    case = _add(
        suite,
        "testcase",
        classname=".".join(filter(None, (model.name, result.suite))),
        name=numbers.conversation_name(result),
    )
    if result.usage.seconds is not None:
        case.set("time", f"{result.usage.seconds:.3f}")
    fault = result.fault
    checks = ", ".join(dict.fromkeys(result.checks))
    if result.succeeded is False and result.passed is not False and _is_by_word(result):
        first = mistakes_of(store.conversation(result))[0]
        _add(case, "failure", _evidence(store, result), message=first.reason, type=first.kind)
    elif result.succeeded is False:
        is_by_verdict = result.passed is not False and failed_rubrics(result.scores)
        kinds = "verdict" if is_by_verdict else ", ".join(result.error_kinds)
        message = outcome_text(result) if is_by_verdict else checks
        _add(case, "failure", _evidence(store, result), message=message, type=kinds)
    elif result.is_open and result.passed is None:
        message = f"Open: nobody has read this log.{f' Found: {checks}' if checks else ''}"
        _add(case, "skipped", _evidence(store, result), message=message)
    elif result.is_open:
        message = "Open: it passed the rules, and nobody has read what it said."
        _add(case, "error", _evidence(store, result), message=message, type="open")
    elif fault or result.succeeded is None:
        missing = "not judged" if result.played else "not played"
        message = f"Unscored: {fault.detail if fault else missing}"
        owner = "judge" if result.played else "unplayed"
        _add(case, "error", message=message, type=fault.owner if fault else owner)
    if fault and result.succeeded is False:
        _add(case, "system-err", f"Partly unscored ({fault.owner}): {fault.detail}")


def _is_by_word(result: Result) -> bool:
    """Whether only a label or a reward says that it failed."""
    return not (result.provably_failed or failed_rubrics(result.scores))


def _evidence(store: Store, result: Result) -> str:
    assessment = store.assessment(result.id) if result.checks else None
    lines = [
        f"{finding.check}, message {finding.message}: {finding.detail}"
        for finding in (assessment.findings if assessment else ())
    ]
    if result.passed is not False:
        for rubric in failed_rubrics(result.scores):
            lines += _reasons(store, result.id, rubric)
            if result.scores[rubric].distrusted:
                lines.append(f"{rubric} is {bound_text(result.scores[rubric])}")
    return "\n".join([*lines, f"To read it: tooljudge show --id {result.id}"])


def _reasons(store: Store, conversation: int, rubric: str) -> list[str]:
    if override := store.overrides(conversation).get(rubric):
        return [f"{rubric}, overridden with {override.score}: {override.note or 'no note'}"]
    return [
        f"{rubric}, {judge} gave {verdict.score}: {verdict.reason}"
        for judge, verdicts in store.verdicts(conversation).items()
        if (verdict := verdicts.get(rubric)) and verdict.score is not None
    ]
