import pytest

from tests.support.server import calling
from tests.support.targets import saying

SUITE = """\
name: lamps
tools:
  - name: dim
    description: Dims a lamp.
    parameters:
      type: object
      properties:
        level: {$ref: "#/$defs/Level"}
        slowly: {type: boolean}
        room: {type: string}
        hours: {type: array, items: {type: integer}}
      $defs: {Level: {type: integer}}
    results: [{result: ok}]
scenarios:
  - id: dim
    turns:
      - user: Slowly dim room 12 to 5 at 7 and at 9.
        expect:
          calls: [{name: dim, arguments: {level: 5, slowly: true, room: "12", hours: [7, 9]}}]
"""
RIGHT = {"level": 5, "slowly": True, "room": "12", "hours": [7, 9]}


@pytest.mark.parametrize(
    ("tries", "strict", "coerced"),
    [
        ([{}], True, True),
        ([{"level": "5"}], False, True),
        ([{"level": "5.0", "slowly": "True", "room": 12}], False, True),
        ([{"hours": '["7", 9]'}], False, True),
        ([{"level": "5"}, {}], False, True),
        ([{"level": "6"}], False, False),
        ([{"level": "five"}], False, False),
        ([{"level": "5", "slowly": "1"}], False, False),
    ],
)
def test_only_a_right_value_of_the_wrong_type_is_forgiven(cli, tries, strict, coerced):
    cli.serve(saying(*(calling(("dim", RIGHT | one)) for one in tries), "It is dimmed."))
    cli.ok("run", "m", "--suite", cli.write("lamps.yaml", SUITE))
    assert [(line["passed"], line["passed_coerced"]) for line in cli.export()] == [
        (strict, coerced)
    ]
