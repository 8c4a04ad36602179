"""What a reader has at hand: the tools on the PATH, a checkout, and programs of their own."""
import os
import shutil
from pathlib import Path

import pytest

from export.consumers import FLAMEGRAPH, GO
from support.java import DEBIAN_JDK
from support.process import PAGESCOPE, ROOT, run, runtime_prefix
from support.ruby import USUAL_RUBY, Ruby


@pytest.fixture(scope="session")
def shell(environment, jdk):
    """A reader's variables."""
    ruby = Ruby.find(USUAL_RUBY, environment)
    folders = [runtime_prefix("julia-1.12") / "bin", ruby.stock.parent, PAGESCOPE.parent,
               jdk(DEBIAN_JDK).stock.parent, Path(GO).parent, Path(FLAMEGRAPH).parent]
    return {**ruby.environment, "PATH": ":".join([*map(str, folders), os.environ["PATH"]])}


@pytest.fixture(scope="session")
def own_programs(shell, jdk, tmp_path_factory):
    """The programs that the pages take the reader to have."""
    folder = tmp_path_factory.mktemp("programs")
    shutil.copytree(ROOT / "test/docs/stand_ins", folder, dirs_exist_ok=True)
    run("jar", "cfe", "app.jar", "Humongous", "-C", jdk(DEBIAN_JDK).environment["CLASSPATH"],
        "Humongous.class", env=shell, cwd=folder)
    return folder
