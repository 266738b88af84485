import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tooljudge.plaintext import csv_text, markdown_text, one_line, printable
from tooljudge.report.document import Bullets, Command, Heading, Paragraph, Table, Warnings
from tooljudge.report.formats.markdown import to_markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~$#&;!-+=.:/ \n\t\x1b1aé", "&amp;", "<b>", "---", "1. ", "http://x", "```"]
TRICKY = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(one_line)


def blocks_of(text):
    table = Table([text, "b"], [[text, "d"]])
    return [Heading(2, text), Paragraph(text), Bullets([text]), Warnings([text]), table]


def is_text(token):
    return token.type == "text" or (token.type == "code_inline" and "://" in token.content)


def parsed(blocks):
    tokens = PARSER.parse(to_markdown(blocks))
    inline = [token.children for token in tokens if token.type == "inline"]
    markup = [child.type for children in inline for child in children if not is_text(child)]
    texts = ["".join(child.content for child in children) for children in inline]
    return [token.type for token in tokens], markup, texts


@settings(derandomize=True, deadline=None, database=None, max_examples=250)
@given(TRICKY)
def test_markdown_shows_any_text_as_it_is(text):
    structure, markup, texts = parsed(blocks_of("WORD"))
    expected = [each.replace("WORD", one_line(text)) for each in texts]
    assert parsed(blocks_of(text)) == (structure, markup, expected)


def test_ordinary_names_need_no_escape():
    assert markdown_text("smollm2:1.7b-q8_0 get_user") == "smollm2:1.7b-q8_0 get_user"


def test_a_bare_address_does_not_become_a_link_and_can_be_copied():
    assert markdown_text("https://a.test www.b.test") == r"`https://a.test` www\.b.test"


def test_a_command_cannot_close_its_fence():
    (token,) = PARSER.parse(to_markdown([Command("run\n```\n# x")]))
    assert token.content == "run\n```\n# x\n"


def test_columns_line_up_around_wide_characters():
    assert to_markdown([Table(["天气预报", "b"], [["x", "y"]])]).splitlines() == [
        "| 天气预报 | b   |",
        "| -------- | --- |",
        "| x        | y   |",
    ]


def test_controls_become_visible_and_layout_stays():
    assert printable("\x1b[2Ja\rb\x00\x9b\u202e\r\n\té") == "\\x1b[2Ja\\x0db\\x00\\x9b\\u202e\n\té"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t =1"])
def test_a_formula_stays_text_in_csv(text):
    assert csv_text(text) == f"'{text.strip()}"
