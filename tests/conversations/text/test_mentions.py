import pytest

from tooljudge.conversations.text.mentions import states

# For each fact, replies that state it and replies that only look as if they did.
CASES = {
    "o-204": (["Order **O‑204** is on its way"], ["Order o-2045"]),
    "lamp": (["Two lamps"], ["A clamp"]),
    "v1.2": (["Use v1.2."], ["Use v1.2.3"]),
    "1.2.3": (["It is 1.2.3."], ["It is 1.2.30"]),
    "08540": (["ZIP 08540"], ["ZIP 8540"]),
    "22B": (["Seat 22B."], ["Seat 122B", "Seat 22C", "22 billion"]),
    "7-Eleven": (["At the 7-Eleven."], ["At 7."]),
    "1250.5": (["It costs $1,250.50.", "1.250,50 €", "CHF 1'250.50", "USD1250.5"], ["1250.55"]),
    "1,250": (["Il reste 1 250 €", "1250", "one thousand two hundred and fifty"], ["1.25"]),
    "250": (["250", "Row 1\n250 left", "a 250-page book"], ["1,250", "1 250", "0.250", "250,000"]),
    "125000": (["₹1,25,000", "125k", "$125K"], ["125"]),
    "7": (
        ["7 °C", "+7°C", "Oslo - 7 °C", "- 7 items", "mild—7 degrees", "5-7", "5°C-7°C", "7kg"],
        ["-7 °C", "−7", "minus seven", "7 degrees below zero", "-$7", "$-7$", "A7", "17", "7.5"],
    ),
    "-3": (
        ["-3 °C", "−3°C", "–3", "minus 3", "negative three", "3 below zero", "-3.0", "**-3**"],
        ["-3.8", "3", "-30", "1-3", "-13", "o-3", "- 3 items", "fell to 3"],
    ),
    "-42.5": (
        ["-$42.50", "$-42.50", "($42.50)", "-42,50 €", "overdrawn by $42.50", "-USD 42.50"],
        ["$42.50", "-$142.50", "-$42.55", "$40-$42.50"],
    ),
    "-1250": (["-1,250 units", r"\(-1{,}250\)", "down 1,250"], ["1,250", "up 1,250"]),
    "2": (
        [
            "There are two.",
            "2",
            "2.",
            "2. That is all.",
            "1. Open: 2\n2. Shut: 5",
            "1,2,3",
            "x2",
            "Open: 1. Closed: 2. Thanks.",
        ],
        [
            "5 open:\n1. Read\n2. Reply",
            "**1.** a\n**2.** b",
            "### 1. a\n### 2. b",
            "1) a\n2) b",
            "Do (1) this and (2) that",
            "Next: 1. Read 2. Reply",
            "Step 2: reply",
            "at 2:30",
            "on 2026-02-11",
            "2 million",
            "two hundred",
            "thirty-two",
            "9 m²",
            "9 m^2",
            "so[2]",
            "two and a half",
            "two thirds",
            "v2",
            "2.0.1",
        ],
    ),
    "1": (["Just one.", "1 left"], ["No one came", "Which one?", "One moment.", "1. Read it"]),
    "5": (
        ["Five.", "5/10"],
        ["twenty-five", "twenty five", "five hundred", "two point five", ".5"],
    ),
    "20": (["twenty", "Twenty, I think"], ["twenty-five", "twenty-first", "one hundred twenty"]),
    "25": (["twenty-five seats"], ["twenty-five thousand", "10:25"]),
    "0": (["zero", "0 left"], ["3 below zero", "10", "0.5"]),
    "15": (["On April 15th", "15%"], ["15:30", "2026-03-15"]),
    "15.00": (["15"], ["On April 15th at 2:00pm"]),
    "312.13": (
        ["three hundred twelve dollars and thirteen cents", "312 pounds 13 pence"],
        ["three hundred twelve dollars and thirty cents", "312 euros and 13 tickets"],
    ),
    "13": (["thirteen cents"], ["two dollars and thirteen cents"]),
    "15:45": (
        ["at a quarter to four", "Quarter to 4 p.m.", "three forty-five in the afternoon"],
        ["quarter past four", "quarter to four in the morning"],
    ),
    "19:00": (
        ["seven p.m.", "Seven o'clock in the evening"],
        ["half past seven pm", "seven seats"],
    ),
    "10": (["8/10 passed"], ["It is rated 8.5/10", "8.5 out of 10"]),
    "12": (
        ["| # | Title |\n|---|---|\n| 12 | Crash |"],
        ["| # | Title |\n|---|---|\n" + "".join(f"| {n} | Crash |\n" for n in range(1, 14))],
    ),
    "500000": (["half a million"], ["a million"]),
    "-9.5": (["− 9.50", r"$-\$9.50$"], ["12 − 9.5", "8$-9.5$"]),
    "2026-03-13": (["March 11-13, 2026", "13–15 March 2026"], ["March 11-13, 2025"]),
    "21": (["气温是21度"], ["气温是-21度"]),
    "-21": (["气温是-21度"], ["气温是21度"]),
    "46": (["Between 40-46 left", "#46"], ["Order o-46 is late", "order_46"]),
    "12500": (
        [
            "$12{,}500$",
            r"\(12\,500\)",
            r"\boxed{12{,}500}",
            r"\$12,\!500",
            r"$1.25 \times 10^{4}$",
            r"$\mathbf{12{,}500}\text{ units}$",
            "1.25e4",
            "12.5 thousand",
        ],
        ["$112{,}500$", "$12{,}500{,}000$", "$12{.}5$"],
    ),
    "500": ([r"$500$"], ["$12{,}500$", r"$12\,500$"]),
    "1200000": (["1.2 million", "$1.2M", "1,2 million", "120万"], ["1.2 billion", "1.25 million"]),
    "1.2 million": (["1,200,000", "1.2 Million"], ["1.2"]),
    "7 days": (["seven days", "7 Days"], ["17 days", "1.7 days", "7 weeks", "twenty-seven days"]),
    "15%": (["15 percent", r"15\%", "15 %"], ["115%", "0.15%", "15 units"]),
    "7 °C": (["7°C", "7 degrees Celsius", r"$7^\circ\text{C}$"], ["-7 °C", "7 °F"]),
    "15:30": (
        [
            "3:30 PM",
            "3:30pm.",
            "3.30 p.m.",
            "15:30:00",
            "15h30",
            "3:30–4:30 PM",
            "15:30-16:00",
            "3:30 in the afternoon",
            "at 3:30",
            "2026-03-11T15:30:00Z",
            "14:00-15:30",
        ],
        ["3:30 AM", "03:30", "3 PM", "15:35", "13:30 PM", "115:30", "15:30:45"],
    ),
    "11 pm": (["11 p.m.", "11PM", "23:00", "11:00 pm", "9-11 pm"], ["11 am", "11:30 pm", "1 pm"]),
    "09:30": (["9:30", "9:30 a.m."], ["9:30 PM", "19:30"]),
    "12:00": (["noon", "12 pm"], ["midnight", "12 am", "this afternoon"]),
    "2026-03-11": (
        [
            "March 11, 2026",
            "11 March 2026",
            "Wed, Mar. 11th",
            "the 11th of March",
            "11.03.2026",
            "2026/03/11",
            "3/11/2026",
            "2026年3月11日",
            "2026-03-11T09:00",
            "11-Mar-2026",
            "March 11 at 3 pm",
            "2026-03-09 - 2026-03-11",
            "Wednesday, 11 March 2026.",
        ],
        [
            "March 11, 2025",
            "March 1, 2026",
            "November 3, 2026",
            "2026-11-03",
            "March 2026",
            "March 110",
            "Friday, March 11, 2026",
            "May 11, 2026",
            "2026-03-110",
        ],
    ),
    "March 5": (["5 March", "2026-03-05", "Mar 5th"], ["March 15", "March 25", "15 March"]),
    "2026-03-11T15:00:00Z": (
        [
            "March 11, 2026 at 3 PM UTC",
            "3 pm on 11 March",
            "2026-03-11T16:00+01:00",
            "March 11, 2026, 10:00 AM EST",
            "2026-03-11T10:00:00-05:00",
        ],
        ["March 11, 2026", "March 12, 2026 at 3 PM", "2026-03-11T15:00+01:00"],
    ),
}


@pytest.mark.parametrize("fact", CASES)
def test_a_fact_is_found_in_any_spelling_and_not_in_a_look_alike(fact):
    right, wrong = CASES[fact]
    assert [reply for reply in right + wrong if states(reply, fact)] == right


def test_a_runaway_reply_states_nothing():
    assert not states("one hundred " * 4000, "7")


@pytest.mark.parametrize(
    ("reply", "fact", "source"),
    [
        ("A payment of -$42.50", "42.5", '{"amount": -42.5}'),
        ("At 10:30 PM", "10:30", '{"at": "10:30 p.m."}'),
        ("1.2 million people", "1.2", '{"millions": 1.2}'),
    ],
)
def test_a_reply_may_keep_what_the_source_has_and_the_fact_leaves_off(reply, fact, source):
    assert states(reply, fact, source)
    assert not states(reply, fact, fact)
