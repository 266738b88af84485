"""The JUnit file keeps to what the schema of Jenkins' xUnit reader allows."""

from xml.etree import ElementTree

from tests.support.server import Raw

COUNTS = {"name", "time", "tests", "failures", "errors", "disabled"}
OUTCOMES = {"failure", "error", "skipped"}
OUTPUT = {"system-out", "system-err"}
# Each element's attributes, then its children.
ALLOWED = {
    "testsuites": (COUNTS, {"testsuite"}),
    "testsuite": (COUNTS | {"skipped", "timestamp"}, {"properties", "testcase", *OUTPUT}),
    "properties": (set(), {"property"}),
    "property": ({"name", "value"}, set()),
    "testcase": ({"name", "classname", "time"}, OUTCOMES | OUTPUT),
    **dict.fromkeys(OUTCOMES, ({"type", "message"}, set())),
    **dict.fromkeys(OUTPUT, (set(), set())),
}


def test_every_element_has_only_attributes_and_children_that_readers_take(cli):
    cli.serve(lambda body: Raw("no", 400) if body["model"] == "down" else cli.answer(body))
    cli.run("good", "bad", "down")
    root = ElementTree.fromstring(cli.ok("report", "--format", "junit").out)
    assert {"failure", "error"} <= {element.tag for element in root.iter()}
    for element in root.iter():
        attributes, children = ALLOWED[element.tag]
        assert set(element.attrib) <= attributes
        assert {child.tag for child in element} <= children
