"""What a target may reply in the Oslo scenario of the harness's suite."""

from tests.support.server import calling

RIGHT = calling(("get_weather", {"city": "Oslo"}))
WRONG = calling(("get_weather", {"city": "Bergen"}))
INVENTED = calling(("get_wether", {"city": "Oslo"}))
ANSWER = "There is drizzle in Oslo."


def saying(*answers):
    """Each answer follows as many replies as stand before it. The last one repeats."""

    def answer(body):
        earlier = sum(each["role"] == "assistant" for each in body["messages"])
        return answers[min(earlier, len(answers) - 1)]

    return answer
