"""Programs with nothing wrong are accused of no mistake."""
from pathlib import Path

import pytest

from support.diagnosis import CASES, check_no_leak
from support.java import DEBIAN_JDK, Java
from support.julia import Julia
from support.process import PAGESCOPE, ROOT
from support.report import report
from support.ruby import USUAL_RUBY, Ruby

pytestmark = pytest.mark.long
HEALTHY = Path(__file__).parent / "healthy"
JAVA_SOURCES = sorted(ROOT.glob("test/patterns/java/*.java"))
PROGRAMS = {
    "healthy.jl": ["julia", CASES / "healthy.jl"],
    "pipeline.jl": ["julia", HEALTHY / "pipeline.jl"],
    "solver.jl": ["julia", HEALTHY / "solver.jl"],
    "apropos": ["julia", "-e", 'using REPL; Docs.apropos("sort")'],
    "lru.rb": ["ruby", HEALTHY / "lru.rb"],
    "gem": ["gem", "list", "--details"],
    "rdoc": ["rdoc", "--quiet", "-o", "pages", "/usr/lib/ruby/3.1.0/net"],
    "Pool.java": ["java", "-XX:+UseG1GC", HEALTHY / "Pool.java"],
    "javac": ["javac", "-J-XX:+UseG1GC", "-d", "classes", *JAVA_SOURCES],
    "javadoc": ["javadoc", "-J-XX:+UseG1GC", "-quiet", "-d", "pages", *JAVA_SOURCES],
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_nothing_is_called_a_leak(environment, tmp_path, name):
    tool, *arguments = PROGRAMS[name]
    runtime = (Julia.find("1.12", environment) if tool == "julia"
               else Java.find(DEBIAN_JDK, environment) if tool.startswith("java")
               else Ruby.find(USUAL_RUBY, environment))
    runtime.run(PAGESCOPE, "run", "--sites", "-o", "%p.pgs", "--", runtime.stock.with_name(tool),
                *arguments, cwd=tmp_path)
    check_no_leak(report(*tmp_path.glob("*.pgs")))
