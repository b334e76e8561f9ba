import re

from benchdesk.plan import reader
from tests.tools import reference

PAGES = [reference.FILE.parents[1] / "README.md", *reference.FILE.parent.glob("*.md")]


def test_the_reference_is_that_of_the_declarations():
    assert reference.FILE.read_text() == reference.text(), "run python -m tests.tools.reference"


def test_every_link_and_picture_is_there():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text())
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_benchmark_in_the_manual_can_be_read():
    texts = [
        text
        for page in PAGES
        for text in re.findall(r"```yaml\n(benchdesk:.*?)```", page.read_text(), re.S)
    ]
    assert texts
    assert [reader.parse(text)[1] for text in texts] == [[]] * len(texts)
