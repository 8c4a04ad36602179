"""One report for several real processes."""
import json

from support.process import PAGESCOPE, run

PROGRAM = "mutable struct Item; n::Int; end; const ITEMS = [Item(n) for n in 1:5000]"
# The second has no holders, and the third entry of the manifest has no file.
SCRIPT = '''"$0" -e "$1"; PAGESCOPE_HOLDERS=0 "$0" -e "$1"
printf '%s\\0' "$PWD/gone.pgs" >> "$PAGESCOPE_MANIFEST"'''


def test_run_and_report_merge_every_process(julia, tmp_path):
    result = julia.run(PAGESCOPE, "run", "--", "sh", "-c", SCRIPT, julia.stock, PROGRAM,
                       cwd=tmp_path)
    assert "2 processes" in result.stderr and "gone.pgs" not in result.stderr
    assert "Holders are partial: they cover 1 of 2" in result.stderr

    def report(*arguments):
        return json.loads(run(PAGESCOPE, "report", "--json", *arguments).stdout)

    files = sorted(tmp_path.glob("*.pgs"))
    whole, parts = report(*files), [report(file) for file in files]
    assert {row["pid"] for row in whole["by_process"]} == {part["pid"] for part in parts}
    assert whole["pages"] == {key: sum(part["pages"][key] for part in parts)
                              for key in whole["pages"]}
    assert sum(whole["ledger"]["parts"].values()) == sum(part["ledger"]["rss"] for part in parts)
    assert report(*files, "--type", "Item")["types"][0]["live"] == 10_000
    assert report(*files, "--type", "Item", "--holder", "ITEMS")["types"][0]["live"] == 5000
