"""rdoc and puma do the same with the profiler on, and get a sensible report."""
import contextlib
import http.client
import re
import signal
from pathlib import Path

import pytest

from support.process import PAGESCOPE
from support.report import counts, report, types
from support.ruby import DEBIAN_RUBY, PROGRAMS, Ruby
from support.service import limited

PROFILER = [PAGESCOPE, "run", "-o", "heap.pgs", "--sites", "--"]
PATHS = [f"/orders/{number}" for number in range(40)]


@pytest.mark.long
def test_rdoc_writes_the_same_files(ruby, tmp_path):
    library = Path(ruby.run(ruby.stock, "-rrbconfig", "-e",
                            "print RbConfig::CONFIG['rubylibdir']").stdout)
    sources = sorted(library.rglob("*.rb"))[:300]
    assert len(sources) == 300

    def document(name, *prefix):
        ruby.run(*prefix, ruby.tool("rdoc"), "--quiet", "--ri", "-o", name, *sources, cwd=tmp_path)
        return {path.relative_to(tmp_path / name): path.read_bytes()
                for path in (tmp_path / name).rglob("*.ri")}

    plain = document("off")
    assert len(plain) > 300
    assert document("on", *PROFILER) == plain
    at_peak = report(tmp_path / "heap.pgs", "--snapshot", "peak")  # by the end they are garbage
    assert counts(at_peak, "RDoc::")["RDoc::AnyMethod"][0] > 300
    assert types(at_peak)["RDoc::AnyMethod"]["holders"][0].get("named", True)


def get(port, path):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as client:
        client.request("GET", path)
        response = client.getresponse()
        return response.status, response.read().decode()


def serve(ruby, folder, *prefix):
    """Puma's responses to PATHS, and its standard error."""
    with limited(*prefix, "/usr/bin/puma", "-C", PROGRAMS / "puma.rb",
                 cwd=folder, env=ruby.environment) as server:
        log = ""
        while log.count("booted") < 2:
            line = server.stdout.readline()
            assert line, log + server.stderr.read()
            log += line
        port = int(re.search(r"Listening on http://127\.0\.0\.1:(\d+)", log)[1])
        responses = [get(port, path) for path in PATHS]
        server.send_signal(signal.SIGINT)
        _, stderr = server.communicate(timeout=60)
        assert server.returncode == 0, stderr
    return responses, stderr


def test_each_puma_worker_has_a_capture_and_the_report_merges_them(environment, tmp_path):
    ruby = Ruby.find(DEBIAN_RUBY, environment)
    plain, _ = serve(ruby, tmp_path)
    responses, text = serve(ruby, tmp_path, *PROFILER)
    assert responses == plain == [(200, path[::-1]) for path in PATHS]
    assert "3 processes" in text
    merged = report(*tmp_path.glob("*.pgs"))
    visits = types(merged)["Visit"]
    assert (merged["processes"], visits["live"]) == (3, len(PATHS))
    assert {holder["root"] for holder in visits["holders"]} == {"VISITS"}
