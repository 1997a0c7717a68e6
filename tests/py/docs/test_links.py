"""The manual's relative links lead somewhere, and the tests that it names exist."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from support.checkout import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
TESTS = ROOT / "tests"


def nodes(page, *types):
    tree = SyntaxTreeNode(MarkdownIt("js-default").parse(page.read_text()))
    return [node for node in tree.walk() if node.type in types]


def text_of(node):
    return "".join(part.content for part in node.walk() if part.type in ("text", "code_inline"))


def anchors(page):
    """As GitHub makes them from headings."""
    return {re.sub(r"[^\w -]", "", text_of(heading).lower()).replace(" ", "-") for heading in nodes(page, "heading")}


def relative_links(page):
    """The text, file and anchor of each."""
    for node in nodes(page, "link", "image"):
        url = urlsplit(node.attrs.get("href") or node.attrs["src"])
        if not url.scheme:
            file = (page.parent / unquote(url.path)).resolve() if url.path else page
            yield text_of(node), file, unquote(url.fragment)


def names_in(file):
    return [file.stem] if file.suffix == ".sql" else re.findall(r"def test_(\w+)", file.read_text())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"[{text}]({file}#{anchor})"
        for text, file, anchor in relative_links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_test_that_the_requirements_name_exists():
    links = relative_links(ROOT / "docs" / "requirements.md")
    named = [(text.replace(" ", "_"), file) for text, file, _ in links if file.is_relative_to(TESTS.resolve())]
    assert named
    assert [name for name, file in named if name not in names_in(file)] == []


def test_every_test_that_the_guarantees_name_exists():
    spans = [node.content for node in nodes(ROOT / "docs" / "guarantees.md", "code_inline")]
    named = [span for span in spans if span.startswith(("py/", "sql/"))]
    assert named
    assert [path for path in named if not (TESTS / path).exists()] == []
