"""The lint that keeps folders small, and the names of runtimes in their own folders."""
import pytest

from support.process import ROOT, run


def check(folder, files, status):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n")
    return run(ROOT / "scripts/check-layout", *files, cwd=folder, status=status).stderr


@pytest.mark.parametrize("name, line, word", [
    ("src/report/a.cpp", 'if (runtime == "ruby")', "ruby"),
    ("src/html/viewer/a.js", "// G1 packs them", "G1"),
    ("src/analysis/a.cpp", '"lower -Xmx"', "-Xmx"),
    ("src/runtimes/profile.h", "bool is_jvm();", "jvm"),
    ("src/runtimes/hotspot/a.cpp", '"-XX:+UseG1GC"', None),
    ("src/html/viewer/a.html", "This page needs JavaScript.", None),
    ("gc/julia/a.cpp", "julia", None),
])
def test_only_a_profile_names_its_runtime(tmp_path, name, line, word):
    said = check(tmp_path, {name: line}, status=int(bool(word)))
    assert f"{name}:1: '{word}'" in said if word else not said


def test_a_crowded_folder_is_named(tmp_path):
    assert not check(tmp_path, {f"gc/a/{number}.h": "" for number in range(24)}, status=0)
    assert "gc/a has 25 files" in check(tmp_path, {"gc/a/one_more.h": ""}, status=1)


def test_a_prefetch_that_the_compiler_may_drop_is_named(tmp_path):
    bare = "__builtin_prefetch(address);"
    assert not check(tmp_path, {"gc/recorder/memory/prefetch.h": bare}, status=0)
    assert "gc/a.cpp: the compiler may drop" in check(tmp_path, {"gc/a.cpp": bare}, status=1)
