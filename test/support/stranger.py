"""A user who is not root, with only the runtimes and one installed pagescope on the PATH."""
import contextlib
import json
import os
import pwd
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.java import DEBIAN_JDK
from support.process import ROOT, run, runtime_prefix

IS_ROOT = os.geteuid() == 0
NOBODY = pwd.getpwnam("nobody")
# Any user can reach Debian's runtimes.
DEBIAN_RUNTIMES = {"ruby": Path("/usr/bin/ruby"),
                   "java": Path(f"/usr/lib/jvm/java-{DEBIAN_JDK}-openjdk-amd64/bin/java")}
# These folders have most of the files in a Julia's prefix, and no test needs them.
UNUSED = shutil.ignore_patterns("doc", "docs", "include", "man", "perl5", "terminfo", "test")


@contextlib.contextmanager
def public_folder():
    """Unlike pytest's own folders, it is open to other users."""
    with tempfile.TemporaryDirectory(prefix="pagescope tests ") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def reachable_runtime(name, folder):
    """Root's runtimes are in its home, which stays closed: `folder` gets hard links to them."""
    if name in DEBIAN_RUNTIMES:
        return DEBIAN_RUNTIMES[name]
    prefix = runtime_prefix(name).resolve()
    if not IS_ROOT:
        return prefix / "bin/julia"
    if not (folder / name).exists():
        can_link = prefix.stat().st_dev == folder.stat().st_dev
        shutil.copytree(prefix, folder / name, symlinks=True, ignore=UNUSED,
                        copy_function=os.link if can_link else shutil.copy2)
    return folder / name / "bin/julia"


@dataclass(frozen=True)
class Stranger:
    home: Path
    path: str

    @classmethod
    def arrive(cls, folder, runtime, prefix=None):
        home = Path(tempfile.mkdtemp(prefix="home of ", dir=folder))
        shutil.copytree(ROOT / "doc/examples", home / "examples")
        (home / "bin").mkdir()
        (home / "bin" / runtime.name).symlink_to(runtime)
        stranger = cls(home, f"{home}/bin" + (f":{prefix}/bin" if prefix else ""))
        stranger.give(home)
        return stranger

    def give(self, folder):
        if IS_ROOT:
            run("chown", "-RhP", f"{NOBODY.pw_uid}:{NOBODY.pw_gid}", folder)

    def run(self, *command, env=None, **options):
        as_nobody = ["setpriv", f"--reuid={NOBODY.pw_uid}", f"--regid={NOBODY.pw_gid}",
                     "--clear-groups"] * IS_ROOT
        variables = {"HOME": self.home, "PATH": self.path, "LANG": "C.UTF-8", **(env or {})}
        return run(*as_nobody, "env", "-i", *(f"{name}={text}" for name, text in variables.items()),
                   *command, cwd=self.home, **options)

    def report(self, capture):
        return json.loads(self.run("pagescope", "report", capture, "--json").stdout)
