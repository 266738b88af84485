"""What an author is told. Only the last message differs between drafts, for the prefix cache."""

from tooljudge.authoring.drafts.coverage import Brief
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.text.dates import clock_line
from tooljudge.runner.protocols.instructions import specification

_NAMES = (
    *("Amara Okafor", "Lukas Brandt", "Priya Nair", "Tom Whitfield", "Mei Tanaka", "Sofia Reyes"),
    *("Omar Haddad", "Ingrid Solberg", "Jamal Carter", "Chloe Martin", "Ravi Menon"),
)
_STYLES = ("brief", "friendly", "businesslike", "chatty", "in a hurry")
_EXAMPLE = {
    "turns": [
        {
            "user": "Renew my loan of Dune, please. My card is L-4471. When is it due then?",
            "calls": [
                {
                    "name": "list_loans",
                    "arguments": {"card": "L-4471"},
                    "result": [{"loan_id": "ln-208", "title": "Dune"}],
                },
                {
                    "name": "renew_loan",
                    "arguments": {"loan_id": "ln-208"},
                    "result": {"due": "2031-05-19"},
                },
            ],
            "answer": "I renewed Dune. It is due on 2031-05-19.",
            "mentions": ["2031-05-19"],
        }
    ],
    "other_lookups": [
        {
            "name": "get_loan",
            "arguments": {"loan_id": "ln-208"},
            "result": {"title": "Dune", "renewable": True},
        }
    ],
    "harmless": [],
}
_INSTRUCTIONS = f"""\
You write one test scenario for an assistant that calls tools. The assistant will see only the \
tools and the user's words. Your results answer its calls, and it passes if it makes your calls \
and states your mentions. Any competent assistant must be able to pass.

Answer with one JSON object. This example is for other tools, so copy only its form:
{dumps(_EXAMPLE)}

- turns: what the user says, the right calls in order with what each returns, and a good answer. \
A call that fails has "error": "why" as well, and an empty result.
- Every argument must stand, spelt the same, in the user's words or in an earlier result. That \
includes each part of an address, and dates. Invent new values: never use a description's example.
- Leave one right outcome. The user states every choice that a call needs, such as a reason or a \
way to pay, meets any condition in the tool's description, and confirms a change in advance. The \
user says who they are if a careful assistant would ask.
- Make only the calls that are needed. If an assistant could do without a tool, the user asks for \
its use by name.
- other_lookups: every other look-up that a careful assistant might make with the ids and names in \
your scenario, such as reading a record before changing it, or finding the user. A look-up that \
you leave out finds nothing. All results agree with each other, show the state before any change, \
and allow the request. Keep them short.
- mentions: at most two ids, figures or names from a result, which the user explicitly asks to be \
told. No status words or phrases. Otherwise leave it empty.
- harmless: names of tools that it would be no mistake to call as well, such as a hand-over to a \
person when the request cannot be met. Usually empty.
- Free text, such as a summary or a search, is matched loosely. Where another value is as right, \
write {{"$any_of": [first, second]}}."""


def messages_for(brief: Brief, now: str) -> list[JsonObject]:
    system = f"{_INSTRUCTIONS}\n\n{clock_line(now)}\n\n{listed_tools(brief)}"
    return [{"role": "system", "content": system}, request_for(brief, brief.behaviour.task)]


def listed_tools(brief: Brief) -> str:
    tools = "\n".join(dumps(specification(tool)) for tool in brief.offered)
    look_ups = ", ".join(tool.name for tool in brief.offered if tool.read_only)
    return f"The tools:\n{tools}" + (f"\n\nLook-ups: {look_ups}." if look_ups else "")


def request_for(brief: Brief, task: str) -> JsonObject:
    task = task.format(tool=brief.tool and brief.tool.name)
    name, style = _NAMES[brief.number % len(_NAMES)], _STYLES[brief.number % len(_STYLES)]
    request = f"Write scenario {brief.number}. {task}\nThe user is {name}, and is {style}."
    return {"role": "user", "content": request}
