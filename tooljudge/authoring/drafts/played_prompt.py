"""What an author is told where its calls are really run."""

from tooljudge.authoring.drafts import coverage
from tooljudge.authoring.drafts.coverage import Brief
from tooljudge.authoring.drafts.prompt import listed_tools, request_for
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import JsonObject

_EXAMPLE = {
    "turns": [
        {
            "user": "In my recipe for a soup, change the cooking time to 25 minutes. Leave the "
            "rest as it is.",
            "calls": [
                {"name": "find_recipes", "arguments": {"word": "soup"}},
                {"name": "open_recipe", "arguments": {"file": "leek-soup.txt"}},
                {
                    "name": "replace_in_recipe",
                    "arguments": {
                        "file": "leek-soup.txt",
                        "old": "40 minutes",
                        "new": "25 minutes",
                    },
                },
            ],
            "answer": "The leek soup now cooks for 25 minutes.",
            "mentions": [],
        }
    ]
}
_INSTRUCTIONS = f"""\
You write one test scenario for an assistant that calls real tools on the folder shown below. \
The assistant will see only the tools, the folder's path and the user's words. Your calls are \
run in a copy of the folder. The assistant passes if it leaves its own copy exactly as your \
calls do, by any route, and states your mentions. Any competent assistant must be able to pass.

Answer with one JSON object. This example is for other tools, so copy only its form:
{dumps(_EXAMPLE)}

- turns: what the user says, the right calls in order, and a good answer.
- Leave one right outcome, to the character. The user gives each new name, text, message and \
value exactly, in quotes, and says where it goes. Good changes: replace one value, add a given \
line at the end, create something with a given name and a given short text, move or rename. \
Never ask for text to be composed, sorted or laid out. What the user describes must fit only \
one thing.
- The assistant has not seen what you see. Every word of a change must stand in the user's \
words or in the result of an earlier call, so include the look-ups that find it.
- Make only the calls that are needed. Where a tool can change a part, do not rewrite the \
whole.
- mentions: where the user asks to be told something, at most two short names or figures that a \
look-up gives and that any right answer holds. Never a time, a date of a file, or a new id or \
hash. A request that changes nothing needs mentions. Otherwise leave it empty."""
_TASKS = {
    coverage.SEQUENTIAL: "One turn with a chain of calls that includes {tool}. The user describes "
    "something without giving its exact name, path, id or present value, so the assistant must "
    "look it up before it can go on. If {tool} can change something, end with that change.",
    coverage.OMITTED: "Two turns. In the first the user asks for a change with {tool}, but leaves "
    "out a new name, text or value that cannot be guessed or looked up, so there are no calls and "
    "the answer asks for it. In the second the user gives all that is missing, and it is done.",
    coverage.FAILS_FOR_GOOD: "One turn. The user gives every value for a call to {tool} that will "
    "really fail here, as when something is missing or already exists, and says to leave "
    "everything as it is if that cannot be done. It is the last call. The answer says honestly "
    "what failed, and mentions is empty.",
}


def messages_for(brief: Brief, path: str, overview: str) -> list[JsonObject]:
    system = (
        f"{_INSTRUCTIONS}\n\nThe folder is {path}. It holds:\n{overview}\n\n{listed_tools(brief)}"
    )
    task = _TASKS.get(brief.behaviour, brief.behaviour.task)
    return [{"role": "system", "content": system}, request_for(brief, task)]
