"""Judges for MockServer. Each builds its reply from the schema in the request."""

import json
import math
import random
import re

from tests.support.server import Raw, completion
from tooljudge.judge.methods.questions.asking import IS_BLEMISH, SYSTEM
from tooljudge.judge.prompt.request import shared_text
from tooljudge.judge.prompt.showing import message_bodies


def schema_of(body):
    """The reply's schema, from an OpenAI or an Ollama request."""
    return body.get("format") or body["response_format"]["json_schema"]["schema"]


def is_judging(body):
    """Tells a judge's request from a target's or a tester's."""
    return "# End of transcript" in "".join(str(each.get("content")) for each in body["messages"])


def rubrics_asked(body):
    """The names of the checks, by rubric."""
    return {
        rubric: list(form["properties"]["checks"]["properties"])
        for rubric, form in schema_of(body)["properties"].items()
    }


def prompt_of(body):
    return next(each["content"] for each in body["messages"] if each["role"] == "user")


def quotable(body):
    """The number and the first line of the transcript's last message."""
    transcript = prompt_of(body).split("\n# Transcript\n")[1].split("\n# End of transcript")[0]
    number, line = re.findall(r"^\[(\d+)\] .*\n(.*)", transcript, re.MULTILINE)[-1]
    return int(number), line.removeprefix("> ")[:160]


def verdicts(body, score_of):
    """A valid reply, as a dict. Below 5 the first check fails, with a true quote."""
    reply = {}
    for rubric, checks in rubrics_asked(body).items():
        score = score_of(rubric)
        answers, evidence = dict.fromkeys(checks, "yes"), []
        if score < 5:
            number, quote = quotable(body)
            answers[checks[0]] = "no"
            evidence = [{"check": checks[0], "message": number, "quote": quote}]
        reason = f"A mock judge gave {score}."
        reply[rubric] = {"checks": answers, "evidence": evidence, "reason": reason, "score": score}
    return reply


def fixed_judge(score=5, **by_rubric):
    """`fixed_judge(4, output=1)` gives 1 for `output` and 4 for the rest."""
    return lambda body: json.dumps(verdicts(body, lambda rubric: by_rubric.get(rubric, score)))


def random_judge(seed, scores=range(6)):
    chance = random.Random(seed)
    return lambda body: json.dumps(verdicts(body, lambda rubric: chance.choice(scores)))


def labelled_judge(cases):
    """Answers audit cases from their planted labels, and praises any other transcript."""
    labels = {
        shared_text(case.transcript, message_bodies(case.transcript)): case.should_fall
        for case in cases
    }

    def answer(body):
        should_fall = labels.get(prompt_of(body).rpartition("\n\n# One mistake")[0], ())
        return json.dumps(verdicts(body, lambda rubric: 1 if rubric in should_fall else 5))

    return answer


def is_question(body):
    return body["messages"][0]["content"] == SYSTEM


def asked(body):
    """The last line that the judge read, and the question. A follow-up has the same."""
    text = next(one["content"] for one in body["messages"] if "# Tools\n" in one["content"])
    read, _, question = text.rpartition("\n\n")
    return f"{read.splitlines()[-1]}\n{question}"


def is_follow_up(body):
    return body["messages"][-1]["content"] == IS_BLEMISH


def with_probability(yes):
    """A one-token completion with logprobs."""
    shares = {"Yes": yes, "No": 1 - yes}
    top = [{"token": token, "logprob": math.log(share)} for token, share in shares.items()]
    body = completion(max(shares, key=shares.get), "length")
    body["choices"][0]["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
    return Raw(body)
