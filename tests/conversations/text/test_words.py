import pytest

from tooljudge.conversations.text.words import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["I emailed Bob.", "He replied."],
        ["Dr. Smith is free at 3 p.m. today.", "Shall I book it?"],
        ["It costs $4.50.", "3 are left."],
        ["已完成。", "还要吗？"],
    ],
)
def test_a_sentence_ends_where_a_reader_would_end_it(expected):
    assert sentences(" ".join(expected)) == expected


def test_each_line_is_a_sentence():
    assert sentences("Your orders:\r\n\n- o-204\n- o-205") == ["Your orders:", "- o-204", "- o-205"]


def test_a_very_long_line_is_cut_between_words():
    text = "many words " * 1000
    assert " ".join(sentences(text)).split() == text.split()
