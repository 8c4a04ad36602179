"""One version of Julia, stock and forked."""
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support.process import PAGESCOPE, ROOT, run, runtime_prefix

VERSIONS = ["1.10", "1.12"]
PROGRAMS = ROOT / "test/julia/programs"


@dataclass(frozen=True)
class Julia:
    version: str
    stock: Path
    fork: Path
    environment: dict

    @classmethod
    def find(cls, version, environment):
        fork = ROOT / f"build/forks/julia-{version}/bin/julia"
        assert fork.exists(), f"run `make {fork.relative_to(ROOT)}` first"
        return cls(version, runtime_prefix(f"julia-{version}") / "bin/julia", fork, environment)

    def run(self, *command, env=None, **options):
        return run(*command, env={**self.environment, **(env or {})}, **options)

    def run_fork(self, *arguments, **options):
        return self.run(self.fork, *arguments, **options)

    def run_stock_with_package(self, *arguments, env=None, **options):
        package = {"JULIA_LOAD_PATH": f"{ROOT / 'gc/julia'}:",
                   "PATH": f"{PAGESCOPE.parent}:{self.environment['PATH']}"}
        return self.run(self.stock, *arguments, env={**package, **(env or {})}, **options)


def facts(result):
    """The `key=value` lines that a test program printed."""
    return dict(line.split("=", 1) for line in result.stdout.splitlines() if "=" in line)


def profile_pages(path):
    """The pages of a file written by take_page_profile, which must be valid UTF-8 and JSON."""
    return json.loads(Path(path).read_text(encoding="utf-8"))["pages"]


def profile_counts(path):
    return Counter(name for page in profile_pages(path) for name in page["objects"])
