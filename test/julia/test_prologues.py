"""Functions can be hooked however their compiler began them. Official Julia is built by GCC 9."""
import re

import pytest

from support.julia import PROGRAMS, facts
from support.process import ROOT, run, runtime_prefix

SOURCE = PROGRAMS / "prologues.c"


@pytest.mark.parametrize("protection", ["none", "full"])
@pytest.mark.parametrize("frames", ["-fomit-frame-pointer", "-fno-omit-frame-pointer"])
@pytest.mark.parametrize("compiler", ["gcc", "clang-14",
                                      pytest.param("gcc-9", marks=pytest.mark.long)])
def test_every_function_is_hooked_and_still_works(tmp_path, compiler, frames, protection):
    if compiler == "gcc-9":
        compiler = runtime_prefix("gcc_impl_linux-64-9") / "bin/x86_64-conda-linux-gnu-gcc"
    run(compiler, "-O3", "-shared", "-fPIC", frames, f"-fcf-protection={protection}", SOURCE, "-o",
        tmp_path / "prologues.so")
    names = re.findall(r"^long (\w+)\(", SOURCE.read_text(), re.MULTILINE)
    result = run(ROOT / "build/hook-driver", tmp_path / "prologues.so", *names)
    assert facts(result) == dict.fromkeys(names, "42"), result.stdout
