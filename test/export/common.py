"""What the tests of every format share."""
import re

from support.process import PAGESCOPE, run

MEASURES = ["live", "garbage", "pinned"]
# The names in orders.jl, as every format spells them.
FORMULA = "==.hostile"
HOSTILE = {FORMULA} | {f'Main.var"hostile {name}"' for name in [
    "</script><b>", r"""\"quoted\", 'too'""", "a;b", r"\x1b[2J\x1b]0;title\x07",
    r"line\x0d\x0abreak", "変数 🎉", r"\xff\xfe"]}


def export(capture, output, name, *options):
    run(PAGESCOPE, "export", capture, *options, "--format", name, "-o", output)
    return output


def spelled(name):
    return re.sub(r"[\x00-\x1f\x7f]", lambda control: f"\\x{ord(control[0]):02x}", name)


def bytes_by_type(summary, measure):
    key = f"{measure}_bytes"
    return {spelled(entry["name"]): entry[key] for entry in summary["types"] if entry[key]}
