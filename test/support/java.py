"""One JDK, and the test programs compiled for it."""
from dataclasses import dataclass
from pathlib import Path

from support.process import ROOT, run, runtime_prefix

JDKS = [17, 21, 25]
DEBIAN_JDK = 17
AGENT = ROOT / "usr/lib/pagescope/libpagescope-hotspot.so"
SOURCE_FOLDERS = [ROOT / "doc/examples", ROOT / "test/java/cases", ROOT / "test/java/programs",
                  ROOT / "test/harm/programs/java"]
# On a small machine the JVM would choose the serial collector.
G1 = ["-XX:+UseG1GC", "-XX:G1HeapRegionSize=1m", "-Xmx1g"]


@dataclass(frozen=True)
class Java:
    version: int
    home: Path
    environment: dict

    @classmethod
    def find(cls, version, environment):
        home = (Path(f"/usr/lib/jvm/java-{version}-openjdk-amd64") if version == DEBIAN_JDK
                else runtime_prefix(f"openjdk-{version}") / "lib/jvm")
        kept = {name: value for name, value in environment.items()
                if "JAVA" not in name and name != "CLASSPATH"}
        return cls(version, home, {**kept, "PATH": f"{home}/bin:{kept['PATH']}"})

    @property
    def stock(self):
        return self.tool("java")

    def tool(self, name):
        """This JDK's own javac, jcmd or jar."""
        return self.home / "bin" / name

    def run(self, *command, env=None, **options):
        return run(*command, env={**self.environment, **(env or {})}, **options)

    def jcmd(self, pid, *words):
        return self.run(self.tool("jcmd"), pid, *words).stdout

    def with_classes(self, folder, sources=None):
        """This JDK with `sources`, by default every test program, on its class path."""
        sources = sources or [path for each in SOURCE_FOLDERS for path in each.glob("*.java")]
        self.run(self.tool("javac"), "-d", folder, *sources)
        return Java(self.version, self.home, {**self.environment, "CLASSPATH": str(folder)})
