"""The pages of the manual, taken apart."""
import re
from dataclasses import dataclass

from support.process import ROOT

PAGES = ["README.md", *sorted(f"doc/{path.name}" for path in ROOT.glob("doc/*.md"))]
FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
PROGRAMS = ("pagescope|make|sudo|apt|tar|git|julia|ruby|gem|bundle|java|javac|jcmd|cc|go|kill|"
            r"source|man|python3|flamegraph\.pl|\./\S+|\S*(?:bin|scripts|build)/\S+")
COMMAND = re.compile(rf"(?:[A-Z_]+=\S+ )*(?:{PROGRAMS}) \S")


@dataclass(frozen=True)
class Block:
    label: str
    text: str

    def commands(self):
        """Each command without its comment, and the exit status that the comment names."""
        for line in re.sub(r" *\\\n *", " ", self.text).splitlines():
            command, _, comment = line.strip().partition(" # ")
            status = re.fullmatch(r"exits (\d+)", comment)
            if command and not command.startswith("#"):
                yield command.strip(), int(status[1]) if status else 0


def blocks(page):
    return [Block(*match) for match in FENCE.findall((ROOT / page).read_text())]


def prose(page):
    return FENCE.sub("", (ROOT / page).read_text())


def spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def inline_commands(page):
    return [span for span in spans(page) if COMMAND.match(span)]


def links(page):
    return re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]+`", "", prose(page)))


def anchors(page):
    """As GitHub spells them."""
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}
