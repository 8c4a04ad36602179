"""What can be checked without running a page: links, names, and that no command is passed over."""
import os
import re

import pytest

from docs.exceptions import NOT_RUN
from docs.manual import COMMAND, PAGES, anchors, blocks, inline_commands, links, prose, spans
from support.process import PAGESCOPE, ROOT, run

OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
each_page = pytest.mark.parametrize("page", PAGES)


@pytest.fixture(scope="module")
def options():
    """The options that each verb's help lists."""
    verbs = re.findall(r"^  ([a-z]+)  ", run(PAGESCOPE, "--help").stdout, re.MULTILINE)
    assert "report" in verbs
    return {verb: set(OPTION.findall(run(PAGESCOPE, verb, "--help").stdout.split("Examples:")[0]))
            for verb in verbs}


def commands_in_blocks(pages):
    return {command for page in pages for block in blocks(page) if block.label != "output"
            for command, _ in block.commands()}


@each_page
def test_links_lead_somewhere(page):
    for link in links(page):
        if link.startswith("https://"):
            continue
        name, _, anchor = link.partition("#")
        target = os.path.normpath(os.path.join(os.path.dirname(page), name)) if name else page
        assert (ROOT / target).exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_files_that_are_named_exist(page):
    for span in spans(page):
        if re.fullmatch(r"(gc|src|test|doc|scripts|packaging)/[\w./-]*", span):
            assert (ROOT / span).exists(), span


def test_the_readme_lists_every_page():
    table = prose("README.md").partition("## Docs")[2]
    assert [page for page in PAGES[1:] if f"({page})" not in table] == []


@each_page
def test_every_block_is_of_a_kind_that_is_tested(page):
    def lines(text):
        return "\n".join(line.strip() for line in text.splitlines())

    examples = "\n".join(lines(path.read_text()) for path in ROOT.glob("doc/examples/*"))
    for block in blocks(page):
        if block.label.endswith(" excerpt"):
            assert lines(block.text) in examples
        elif block.label in ("text", "proto"):
            assert not any(COMMAND.match(line) for line, _ in block.commands()), block.text
        elif block.label == "sql":
            assert page == "doc/exports.md", "test/export runs only that page's query"
        else:
            assert block.label in ("sh", "julia", "ruby", "output"), block.text


@each_page
def test_a_command_in_a_sentence_is_run_or_excused_or_names_real_options(page, options):
    known = commands_in_blocks(PAGES) | set(NOT_RUN)
    for command in set(inline_commands(page)) - known:
        program, verb, *_ = command.split()
        assert program == "pagescope", f"put `{command}` in a block, or in exceptions.py"
        allowed = {"--help"} if verb == "COMMAND" else options[verb]
        assert set(OPTION.findall(command.partition(" -- ")[0])) <= allowed, command


def test_every_exception_is_still_in_the_manual():
    shown = commands_in_blocks(PAGES).union(*map(inline_commands, PAGES))
    assert set(NOT_RUN) - shown == set()


def test_every_verb_and_option_is_described(options):
    text = (ROOT / "doc/commands.md").read_text() + (ROOT / "doc/exports.md").read_text()
    assert set(options) - anchors("doc/commands.md") == set()
    assert set().union(*options.values()) - set(OPTION.findall(text)) - {"--output"} == set()


def test_the_advice_page_lists_every_pattern():
    sources = "".join(path.read_text() for path in ROOT.glob("src/runtimes/patterns/**/*.cpp"))
    page = (ROOT / "doc/advice.md").read_text()
    listed = re.findall(r"^\| `([a-z]+(?:-[a-z]+)+)` \|", page, re.MULTILINE)
    assert sorted(listed) == sorted(re.findall(r'kPattern\("(.+?)"', sources))
