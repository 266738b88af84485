import json
from pathlib import Path

import jsonschema_rs
import pytest

from tooljudge.authoring.starter import suite_json_schema, write_starter
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.yamlfile import read_yaml
from tooljudge.conversations.suite.loader import BUNDLED, load_suite
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.rules import assess

PUBLISHED = Path(__file__).parents[3] / "docs" / "suite.schema.json"


def test_the_starter_suite_can_be_passed(tmp_path):
    suite, config, schema = write_starter(tmp_path / "new folder")
    assert read_yaml(config).data["suites"] == [suite.name]
    assert suite.read_text().startswith(f"# yaml-language-server: $schema={schema.name}\n")
    assert jsonschema_rs.is_valid(json.loads(schema.read_text()), read_yaml(suite).data)
    verdicts = [assess(reference_transcript(each)).passed for each in load_suite(suite).scenarios]
    assert verdicts == [True] * 5


def test_nothing_is_written_where_a_file_exists(tmp_path):
    (tmp_path / "tooljudge.yaml").write_text("mine")
    with pytest.raises(InputError, match=r"tooljudge\.yaml: already exists"):
        write_starter(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "tooljudge.yaml": "mine"
    }


def test_the_published_schema_is_current():
    assert json.loads(PUBLISHED.read_text()) == suite_json_schema(), (
        "Run: tooljudge schema > docs/suite.schema.json"
    )


def test_the_schema_accepts_the_bundled_suites_and_not_a_misspelt_key():
    validator = jsonschema_rs.validator_for(suite_json_schema())
    files = list(BUNDLED.rglob("*.yaml"))
    assert files
    assert [path.name for path in files if not validator.is_valid(read_yaml(path).data)] == []
    assert not validator.is_valid({"scenarios": [{"id": "a", "turns": [{"usr": "Hi"}]}]})
