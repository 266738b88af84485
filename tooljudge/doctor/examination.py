"""Tells a broken set-up from a weak model, with a few short requests."""

from tooljudge.doctor.behaviour import Attempt, Behaviour
from tooljudge.doctor.findings import TITLES, Examination, Finding
from tooljudge.doctor.probes import Prober, asking_for
from tooljudge.doctor.template import counted_findings, unknown
from tooljudge.runner.endpoints.base import Model, ModelInfo, NoNativeTools
from tooljudge.runner.endpoints.templates import Check, template_fix

Findings = dict[Check, Finding]


async def examine_model(label: str, model: Model, info: ModelInfo) -> Examination:
    """Raises EndpointError if the server goes down, or fails the plainest request."""
    prober = Prober(model, info)
    behaviour = Behaviour(prober)
    await prober.greet()
    found = _by_check([await behaviour.thinking()])
    first = Attempt()
    try:
        if info.tools is False:
            raise NoNativeTools("The server says that this model's template takes no tools.")
        found |= _by_check(await counted_findings(prober))
        first = await behaviour.attempt([asking_for("Pune")])
        found["logprobs"] = behaviour.logprobs(first)
        found |= await _by_replies(behaviour, found, first)
    except NoNativeTools as error:
        found["tools"] = Finding.of("tools", "broken", str(error))
    untried = "Not tried, because of what is broken."
    findings = (found.get(check) or Finding.of(check, "unknown", untried) for check in TITLES)
    return Examination(
        model=label,
        info=info,
        findings=tuple(_with_fix(finding, info) for finding in findings),
        requests=prober.requests,
        made_the_call=None if first.is_silent else bool(first.returned) and first.asks_for("Pune"),
    )


def _by_check(findings: list[Finding]) -> Findings:
    return {finding.check: finding for finding in findings}


async def _by_replies(behaviour: Behaviour, counted: Findings, first: Attempt) -> Findings:
    """Lets replies settle a finding.

    They can prove that text reached the model, never the reverse.
    """
    found = dict(counted)
    if first.written and first.returned and found["tools"].status in ("broken", "unknown"):
        if found["tools"].status == "broken":
            found |= _by_check(unknown("The server's prompt token counts leave the tools out."))
        evidence = "The model called a tool that only the tools name."
        found["tools"] = Finding.of("tools", "ok", evidence)
    if found["tools"].status == "broken":
        return found
    found["parser"] = await behaviour.parser(first)
    if first.returned and "parallel" in found and found["parallel"].status != "broken":
        found["parallel"] = await behaviour.parallel(found["parallel"])
    for check in ("calls", "results"):
        if found[check].status == "unknown" and await behaviour.recalls(check):
            evidence = "The model repeated a word that stood only there."
            found[check] = Finding.of(check, "ok", evidence)
    return found


def _with_fix(finding: Finding, info: ModelInfo) -> Finding:
    if finding.fix or finding.status not in ("broken", "limited"):
        return finding
    return finding.replace(fix=template_fix(finding.check, info))
