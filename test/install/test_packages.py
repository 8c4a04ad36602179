"""What `make install`, the tarball and the .deb hold, and what they need of the system."""
import os
import re

import pytest

from support.process import ROOT, run

GLIBC = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2", "libdl.so.2", "libpthread.so.0",
         "librt.so.1", "libutil.so.1"}
GLIBC_FLOOR = re.search(r"glibc (\d+\.\d+) or later", (ROOT / "doc/install.md").read_text())[1]


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def listed(path):
    return set(re.sub("#.*", "", (ROOT / path).read_text()).split())


def make(*arguments, env=None, **options):
    return run("make", "INSTALL_PACKAGES=no", *arguments, cwd=ROOT,
               env={**os.environ, "MAKEFLAGS": "", **(env or {})}, **options)


def test_the_tarball_needs_only_the_glibc_that_the_manual_states(unpacked):
    binaries = [path for path in unpacked.rglob("*")
                if path.is_file() and path.read_bytes().startswith(b"\x7fELF")]
    assert len(binaries) == 9
    headers = run("objdump", "--private-headers", *binaries).stdout
    assert set(re.findall(r"NEEDED +(\S+)", headers)) <= GLIBC
    assert not re.search("RPATH|RUNPATH", headers)
    assert max(re.findall(r"GLIBC_(\d+\.\d+)", headers),
               key=lambda text: [int(part) for part in text.split(".")]) == GLIBC_FLOOR
    assert not [path for path in binaries if bytes(ROOT / "usr") in path.read_bytes()]


def test_each_library_of_the_build_has_its_licence_in_the_tarball(unpacked):
    libraries = listed("scripts/packages/build.txt") - {"g++", "make", "pkg-config"}
    for library in libraries | {"libstdc++-12-dev"}:
        notice = unpacked / f"share/doc/pagescope/licenses/{library}.txt"
        assert "copyright" in notice.read_text().lower()


def test_the_deb_holds_the_tarballs_programs_and_depends_on_glibc(packages, unpacked, tmp_path):
    deb = packages()[1]
    assert run("dpkg-deb", "--field", deb, "Depends").stdout == f"libc6 (>= {GLIBC_FLOOR})\n"
    for line in run("dpkg-deb", "--contents", deb).stdout.splitlines():
        assert re.match(r"(.rwxr-xr-x|-rw-r--r--) root/root ", line)
    run("dpkg-deb", "--raw-extract", deb, tmp_path / "deb")
    run("md5sum", "--check", "DEBIAN/md5sums", cwd=tmp_path / "deb")
    for folder in "bin", "lib", "share/pagescope":
        run("diff", "-r", unpacked / folder, tmp_path / "deb/usr" / folder)
    assert {"man/man1/pagescope.1.gz", "bash-completion/completions/pagescope",
            "zsh/vendor-completions/_pagescope", "doc/pagescope/copyright",
            "doc/pagescope/licenses/llvm-14-dev.txt"} <= files(tmp_path / "deb/usr/share")


@pytest.mark.long
def test_lintian_finds_nothing(packages):
    run("lintian", "--fail-on", "error,warning", packages()[1])


def test_uninstall_removes_what_install_staged_and_nothing_else(unpacked, tmp_path):
    settings = [f"DESTDIR={tmp_path}/a stage", "PREFIX=/opt/it's `here`"]
    prefix = tmp_path / "a stage/opt/it's `here`"
    theirs = {"bin/julia", "lib/pagescope/notes.txt"}
    for name in theirs:
        (prefix / name).parent.mkdir(parents=True)
        (prefix / name).touch()
    make("install", *settings)
    shipped = {name for name in files(unpacked) if "/licenses/" not in name}
    assert files(prefix) == shipped | theirs | {"lib/pagescope/installed.txt"}

    # A file of an older version goes when a newer one is installed.
    (prefix / "lib/pagescope/old.so").touch()
    with open(prefix / "lib/pagescope/installed.txt", "a") as installed:
        installed.write("lib/pagescope/old.so\n")
    make("install", *settings)
    assert "lib/pagescope/old.so" not in files(prefix)

    make("uninstall", *settings)
    assert files(prefix) == theirs and not (prefix / "share/pagescope").exists()
    assert "give the PREFIX that it was given" in make("uninstall", *settings, status=2).stderr


def test_a_tilde_that_the_shell_left_in_the_prefix_is_the_home(tmp_path):
    make("install", "PREFIX=~/.local", env={"HOME": tmp_path})
    run(tmp_path / ".local/bin/pagescope", "--version")


@pytest.mark.parametrize("prefix, fix", [("/a:b", "without ':'"), ("", "name a folder")])
def test_a_prefix_that_cannot_work_is_refused(prefix, fix, tmp_path):
    assert fix in make("install", f"DESTDIR={tmp_path}", f"PREFIX={prefix}", status=2).stderr
    assert not files(tmp_path)
