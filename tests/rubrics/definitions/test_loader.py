from pathlib import Path

import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.definitions.loader import load_rubrics

TONE = """\
id: tone
title: Tone
definition: Was it polite?
checks:
  polite: Is every reply polite?
anchors: {0: rude, 1: cold, 2: curt, 3: flat, 4: civil, 5: warm}
"""


def written(tmp_path, text, name="tone.yaml"):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def test_eight_rubrics_are_bundled_and_two_see_reasoning():
    rubrics = load_rubrics()
    assert tuple(rubric.id for rubric in rubrics) == RUBRIC_IDS
    assert all(3 <= len(rubric.checks) <= 5 for rubric in rubrics)
    assert [rubric.id for rubric in rubrics if rubric.sees_reasoning] == ["adherence", "planning"]


def test_a_new_id_is_added_last(tmp_path):
    *bundled, tone = load_rubrics([written(tmp_path, TONE)])
    assert tuple(bundled) == load_rubrics()
    assert (tone.id, tone.anchors[5]) == ("tone", "warm")


def test_a_known_id_is_replaced_in_place(tmp_path):
    rubrics = load_rubrics([written(tmp_path, TONE.replace("id: tone", "id: selection"))])
    assert (len(rubrics), rubrics[1].title) == (8, "Tone")


def test_a_folder_is_read_and_a_file_named_twice_counts_once(tmp_path):
    assert len(load_rubrics([tmp_path, written(tmp_path, TONE)])) == 9


def test_two_files_cannot_share_an_id(tmp_path):
    with pytest.raises(InputError, match=r"b\.yaml:1: the rubric 'tone' is also defined in"):
        load_rubrics([written(tmp_path, TONE, "a.yaml"), written(tmp_path, TONE, "b.yaml")])


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no rubric files"):
        load_rubrics([tmp_path])


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("definition:", "defintion:", 3, "Did you mean 'definition'"),
        (", 5: warm", "", 6, "anchors for 0, 1, 2, 3, 4"),
        ("5: warm", "5: warm, 6: hot", 6, "0 to 5, and no other"),
        ("\n  polite: Is every reply polite?", " {}", 4, "0 checks"),
        ("Is every reply polite?", "' '", 5, "'polite' is empty"),
        ("  polite:", "  Is it polite?:", 5, "cannot name a check"),
        ("id: tone", "id: My Tone", 1, "'id'"),
        ("id: tone", "id: overall", 1, "is taken"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, line, words):
    with pytest.raises(InputError, match=words) as raised:
        load_rubrics([written(tmp_path, TONE.replace(old, new))])
    assert raised.value.line == line


def test_the_example_in_the_docs_loads(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "judge.md").read_text(encoding="utf-8")
    example = page.split("```yaml\n")[1].split("```")[0]
    assert load_rubrics([written(tmp_path, example)])[-1].tags == ("support",)
