"""One version of CRuby."""
from dataclasses import dataclass
from pathlib import Path

from support.process import PAGESCOPE, ROOT, run, runtime_prefix

RUBIES = ["3.1", "3.3", "3.4", "4.0"]
DEBIAN_RUBY = "3.1"
USUAL_RUBY = "3.4"
PROGRAMS = ROOT / "test/ruby/programs"


@dataclass(frozen=True)
class Ruby:
    version: str
    stock: Path
    environment: dict

    @classmethod
    def find(cls, version, environment):
        prefix = Path("/usr") if version == DEBIAN_RUBY else runtime_prefix(f"ruby-{version}")
        kept = {name: value for name, value in environment.items()
                if not name.startswith(("RUBY", "GEM_", "BUNDLE"))}
        return cls(version, prefix / "bin/ruby", {**kept, "PATH": f"{prefix}/bin:{kept['PATH']}"})

    def tool(self, name):
        """This Ruby's own gem, bundle or rdoc."""
        return self.stock.with_name(name + DEBIAN_RUBY if self.version == DEBIAN_RUBY else name)

    def run(self, *command, env=None, **options):
        return run(*command, env={**self.environment, **(env or {})}, **options)

    def run_with_package(self, *arguments, env=None, **options):
        package = {"RUBYLIB": ROOT / "usr/lib/pagescope/ruby",
                   "PATH": f"{PAGESCOPE.parent}:{self.environment['PATH']}"}
        return self.run(self.stock, *arguments, env={**package, **(env or {})}, **options)
