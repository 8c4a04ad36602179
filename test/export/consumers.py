"""The real consumer of each format: pprof, flamegraph.pl and the Firefox Profiler."""
import contextlib
import json
import re
import tempfile
import time
from collections import Counter
from xml.etree import ElementTree

from support.process import ROOT, run

GO = "/usr/lib/go-1.19/bin/go"
FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
SESSION = ["--session", "heap"]


def flat(top):
    """The rows of -top that have a value of their own, in order."""
    rows = re.findall(r"^ *([1-9]\d*)B? +\S+% +\S+% +\S+ +\S+%  (.*)$", top, re.MULTILINE)
    return {name: int(value) for value, name in rows}


def unescaped(name):
    return name.replace(r"\x3b", ";").replace(r"\x20", " ")


def boxes(stacks):
    """The bytes of the flame graph's boxes, added up by name."""
    result = run("perl", FLAMEGRAPH, "--minwidth=0", "--countname=bytes", stacks)
    assert result.stderr == ""
    drawn = Counter()
    for title in ElementTree.fromstring(result.stdout).findall(".//{*}title"):
        name, size = re.fullmatch(r"(.*) \(([\d,]+) bytes, [\d.]+%\)", title.text).groups()
        drawn[unescaped(name)] += int(size.replace(",", ""))
    return drawn


def load(cli, profile):
    result = cli("load", profile, *SESSION, status=None)
    # It gives its daemon half a second to start, which is too little on a busy machine.
    assert result.returncode == 0 or "did not become ready" in result.stderr, result.stderr
    deadline = time.monotonic() + 60
    while result.returncode != 0:
        assert time.monotonic() < deadline, result.stderr
        result = cli("status", *SESSION, status=None)


@contextlib.contextmanager
def viewing(profile):
    """Gives a function that asks the viewer a question about the profile."""
    # The folder holds a socket, whose path must be short.
    with tempfile.TemporaryDirectory() as sessions:
        def cli(*words, **options):
            return run("env", f"PROFILER_CLI_SESSION_DIR={sessions}", ROOT / "scripts/with-node",
                       "profiler-cli", *words, **options)

        try:
            load(cli, profile)
            yield lambda *words: json.loads(cli(*words, *SESSION, "--json").stdout)
        finally:
            cli("stop", "--all", status=None)


def firefox_self(ask):
    functions = ask("thread", "functions", "--limit", 0)["functions"]
    # The viewer takes the text before a "!" for a library, and leaves it out of `name`.
    return {entry["nameWithLibrary"]: entry["selfSamples"]
            for entry in functions if entry["selfSamples"]}
