import pytest

from tests.support.cli import perfect
from tests.support.judges import asked, is_question
from tooljudge.cli import demo
from tooljudge.conversations.suite.loader import load_suite


@pytest.mark.parametrize(("word", "found"), [("No", "caught"), ("Yes", "did not catch")])
def test_the_demo_says_what_the_judge_made_of_the_false_answer(cli, monkeypatch, word, found):
    target = perfect(load_suite(demo.SUITE).scenarios)

    def answer(body):
        if is_question(body):
            return word if "13 of p-10" in asked(body) else "Yes"
        return target(body)

    cli.serve(answer)
    monkeypatch.setattr(demo, "MODEL", "small:2b")
    out = cli.ok("demo").out
    assert "Reply: There are 13 of p-10 and 46 of p-20." in out
    assert f"The judge {found} the false answer." in out
