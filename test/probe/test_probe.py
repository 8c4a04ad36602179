import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
PROBE = HERE.parents[1] / "usr/lib/pagescope/pagescope-probe"
SOURCES = [HERE / "declarations.c", HERE / "definitions.c"]
ELF = ["-shared", "-fPIC", "-nostdlib"]
BUILDS = {
    "gcc": ["gcc", "-g", *ELF],
    "gcc-dwarf2": ["gcc", "-gdwarf-2", "-gstrict-dwarf", *ELF],
    "gcc-zstd": ["gcc", "-g", "-Wl,--compress-debug-sections=zstd", *ELF],
    "clang-compressed": ["clang-14", "-fuse-ld=lld", "-gdwarf-4", "-gz", *ELF],
}
SAMPLE_FIELDS = """\
kind 0 8
low 8 3
high 11 11
heap 64 192
heap.total 64 64
heap.spare 128 128
heap.spare.count 128 16
heap.spare.next 192 64
as_int 256 32
as_double 256 64
pools 320 768
state 1088 32
tail 1120 0""".splitlines()


def output_of(*command):
    return subprocess.check_output(command, text=True, timeout=60)


def build_mach_o(library):
    objects = [library.with_name(source.stem + ".o") for source in SOURCES]
    for source, output in zip(SOURCES, objects):
        output_of("clang-14", "--target=arm64-apple-macos11", "-g", "-c", source, "-o", output)
    output_of("ld64.lld-14", "-dylib", "-arch", "arm64", "-platform_version", "macos", "11", "11",
              *objects, "-o", library)
    output_of("dsymutil-14", library)


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample libraries")
    for name, command in BUILDS.items():
        output_of(*command, *SOURCES, "-o", folder / name)
    build_mach_o(folder / "mach-o")
    return folder


@pytest.fixture(params=[*BUILDS, "mach-o"])
def library(libraries, request):
    return libraries / request.param


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache/pagescope/layouts"


@pytest.fixture
def probe(cache):
    def run(*arguments, status=0):
        """The lines of standard output, or of standard error where a failure is expected."""
        result = subprocess.run([PROBE, *arguments], capture_output=True, text=True, timeout=60,
                                env={**os.environ, "XDG_CACHE_HOME": str(cache.parents[1])})
        assert result.returncode == status, result.stderr
        assert (result.stdout if status else result.stderr) == ""
        return (result.stderr if status else result.stdout).splitlines()

    return run


def test_local_and_exported_symbols_agree_with_nm(probe, library):
    rows = (line.split() for line in output_of("llvm-nm-14", library).splitlines())
    addresses = {row[2].removeprefix("_"): int(row[0], 16) for row in rows if len(row) == 3}
    assert probe(library, "symbol:local_table", "symbol:exported_sample") == [
        f"symbol local_table {addresses['local_table']} 32",
        f"symbol exported_sample {addresses['exported_sample']} 144",
    ]


@pytest.mark.parametrize("name", ["sample_t", "sample_tag"])
def test_members_are_flattened_from_the_unit_that_defines_them(probe, library, name):
    fields = [f"field {name}.{field}" for field in SAMPLE_FIELDS]
    assert probe(library, f"struct:{name}") == [f"struct {name} 144", *fields]


def test_typedef_that_the_compiler_dropped_is_found_by_its_tag(probe, library):
    assert probe(library, "struct:unused_alias_t") == [
        "struct unused_alias_t 4", "field unused_alias_t.value 0 32"]


def test_missing_ambiguous_and_undefined_names_are_left_out(probe, library):
    assert probe(library, "symbol:absent", "symbol:ambiguous", "struct:absent",
                 "struct:never_defined") == []


@pytest.mark.parametrize("option, query, cause", [
    ("--strip-all", "symbol:local_table", "no symbol table"),
    ("--strip-debug", "struct:sample_t", "no DWARF"),
])
def test_stripped_library_is_refused(probe, libraries, tmp_path, option, query, cause):
    stripped = tmp_path / "stripped"
    output_of("strip", option, libraries / "gcc", "-o", stripped)
    [message] = probe(stripped, query, status=2)
    assert message.startswith(f"{stripped} has {cause}") and "use a build" in message


@pytest.mark.parametrize("way", ["link", "build id"])
def test_a_stripped_librarys_debug_file_is_found(probe, libraries, tmp_path, monkeypatch, way):
    query = ["symbol:local_table", "struct:sample_t"]
    build_id = output_of("readelf", "-n", libraries / "gcc").split("Build ID: ")[1].split()[0]
    debug = tmp_path / (".debug/stripped.debug" if way == "link"
                        else f".build-id/{build_id[:2]}/{build_id[2:]}.debug")
    debug.parent.mkdir(parents=True)
    output_of("objcopy", "--only-keep-debug", libraries / "gcc", debug)
    link = [f"--add-gnu-debuglink={debug}"] * (way == "link")
    output_of("objcopy", "--strip-all", *link, libraries / "gcc", tmp_path / "stripped")
    monkeypatch.setenv("PAGESCOPE_DEBUG_FOLDER", str(tmp_path))
    assert probe(tmp_path / "stripped", *query) == probe(libraries / "gcc", *query)

    if way == "link":  # a file of another build has the same name
        output_of("objcopy", "--only-keep-debug", libraries / "gcc-dwarf2", debug)
        probe(tmp_path / "stripped", *query, status=2)


def test_unreadable_library_is_refused(probe, libraries, tmp_path):
    (tmp_path / "cut").write_bytes((libraries / "gcc").read_bytes()[:2000])
    for path, cause in [(tmp_path / "absent", "No such file"), (tmp_path, "not a regular file"),
                        (tmp_path / "cut", "is damaged"), (SOURCES[0], "not a library")]:
        [message] = probe(path, "symbol:table", status=2)
        assert message.startswith(str(path)) and cause in message


@pytest.mark.parametrize("query", [[], ["table"], ["symbol:"], ["enum:kind"]])
def test_bad_query_prints_the_usage(probe, libraries, query):
    [message] = probe(libraries / "gcc", *query, status=2)
    assert message.startswith("usage:")


def test_cache_is_private_and_is_not_rewritten_on_a_hit(probe, libraries, cache):
    answer = probe(libraries / "gcc", "struct:pool_t")
    [entry] = cache.iterdir()
    written = entry.stat()
    assert (cache.stat().st_mode & 0o777, written.st_mode & 0o777) == (0o700, 0o600)
    assert probe(libraries / "gcc", "struct:pool_t") == answer
    assert entry.stat().st_ino == written.st_ino


def test_cache_is_keyed_by_contents_and_query(probe, libraries, tmp_path):
    expected = [probe(libraries / name, "symbol:table") for name in ("gcc", "mach-o")]
    assert expected[0] != expected[1]
    for name, answer in zip(("gcc", "mach-o"), expected):
        shutil.copy(libraries / name, tmp_path / "library")
        assert probe(tmp_path / "library", "symbol:table") == answer
        assert probe(tmp_path / "library", "symbol:absent") == []


def test_damaged_cache_entry_is_replaced(probe, libraries, cache):
    answer = probe(libraries / "gcc", "struct:pool_t")
    [entry] = cache.iterdir()
    sound = entry.read_text()
    for damaged in ("", sound[:-5], sound.replace("pool_t 16", "pool_t 24")):
        entry.write_text(damaged)
        assert probe(libraries / "gcc", "struct:pool_t") == answer
        assert entry.read_text() == sound


def test_unwritable_cache_does_not_matter(probe, libraries, cache):
    cache.parents[1].write_text("a file in place of the folder")
    assert probe(libraries / "gcc", "struct:pool_t")[0] == "struct pool_t 16"


def test_probe_needs_no_llvm_at_run_time():
    needed = output_of("ldd", PROBE)
    assert "libc.so" in needed and "LLVM" not in needed and "libz3" not in needed
