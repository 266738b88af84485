import pytest

from tooljudge.conversations.text.dates import same_moment
from tooljudge.conversations.text.mentions import states

ELEVENTH_OF_MARCH = [
    *("11. März 2026", "**11. Marz**", "11.März 2026", "Mi., 11. Mär. 2026", "le 11 mars 2026"),
    *("11 de marzo de 2026", "11 de mar. de 2026", "11 marzo 2026", "11 de março", "11 maart"),
    *("11 marca 2026 r.", "11. března 2026", "11 марта 2026 г.", "11 березня", "11 Mart'ta"),
    *("11. maaliskuuta 2026", "2026. március 11.", "11 Μαρτίου 2026", "11 مارس 2026", "3月11日"),
    *(
        "11 मार्च 2026",
        "11 במרץ 2026",
        "11 tháng 3 năm 2026",
        "2026년 3월 11일",
        "11\xa0Maret\xa02026",
    ),
]


@pytest.mark.parametrize("written", ELEVENTH_OF_MARCH)
def test_a_date_is_read_in_the_common_languages(written):
    assert states(f"OK: {written}", "2026-03-11")
    assert not any(states(written, other) for other in ("2026-03-12", "2026-04-11"))


@pytest.mark.parametrize(
    ("reply", "fact", "is_stated"),
    [
        ("1. März", "2026-03-01", True),
        ("le 1er août", "2026-08-01", True),
        ("1. Mai 2026 um 14:30 Uhr", "2026-05-01T14:30", True),
        ("am 1. April", "2026-04-01", True),
        ("March 11, 2026", "11. März 2026", True),
        ("11. März 2025", "2026-03-11", False),
        ("11 listopada 2026", "2026-11-11", True),
        ("11 listopada 2026", "2026-10-11", False),
        ("3 out 2026", "2026-10-03", True),
        ("It got 3 out of 5.", "2026-10-03", False),
        ("We have 2 set aside.", "2026-09-02", False),
        ("1. May I help?\n2. No.", "2026-05-01", False),
        ("On March 11 August called.", "2026-03-11", True),
    ],
)
def test_a_month_is_told_from_its_false_friends(reply, fact, is_stated):
    assert states(reply, fact) is is_stated


def test_an_argument_may_be_such_a_date():
    assert same_moment("2026-03-11", "11. März 2026")
