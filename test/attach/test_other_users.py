"""Root can snap another user's process, and one in a container, and trusts no file of theirs."""
import os
import shutil
from pathlib import Path

import pytest

from attach.targets import PROGRAMS, check_orders, snap, unharmed
from support.java import DEBIAN_JDK
from support.process import PAGESCOPE, ROOT, complaints, run
from support.ruby import DEBIAN_RUBY, Ruby
from support.service import limited
from support.stranger import public_folder

AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
# Empty folders cover /tmp and the checkout, so no path leads to our files or to the test's folder.
IN_CONTAINER = ["unshare", "--mount", "--pid", "--fork", "--mount-proc", "sh", "-c",
                f'mount -t tmpfs none /tmp && mount -t tmpfs none "{ROOT}" && exec "$@"', "sh"]
PLACES = pytest.mark.parametrize("launcher", [AS_NOBODY, IN_CONTAINER, IN_CONTAINER + AS_NOBODY],
                                 ids=["nobody", "container", "both"])


@pytest.fixture
def folder():
    assert os.geteuid() == 0, "these tests need root"
    with public_folder() as path:
        shutil.copy(PROGRAMS / "target.rb", path)
        yield path


def innermost(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return innermost(int(children[0])) if children else pid


@PLACES
def test_root_can_snap_another_users_or_a_containers_ruby(environment, folder, tmp_path, launcher):
    ruby = Ruby.find(DEBIAN_RUBY, environment)
    with unharmed([*launcher, ruby.stock, "-e", (folder / "target.rb").read_text(), "idle"], folder,
                  ruby.environment) as pid:
        pid = innermost(pid)
        assert snap(pid, tmp_path)["ledger"]["parts"]["heap"] > 0
        for _ in range(2):
            check_orders(snap(pid, tmp_path, "--attach"))
        assert (tmp_path / "now.pgs").stat().st_uid == 0


@PLACES
def test_root_can_snap_another_users_or_a_containers_java(jdk, folder, tmp_path, launcher):
    java = jdk(DEBIAN_JDK)
    shutil.copytree(java.environment["CLASSPATH"], folder, dirs_exist_ok=True)
    folder.chmod(0o755)
    with limited(*launcher, java.stock, "-cp", "/proc/self/cwd", "Healthy", "wait", cwd=folder,
                 env=java.environment) as process:
        assert process.stdout.readline() == "ready\n", process.stderr.read()
        assert snap(innermost(process.pid), tmp_path)["holders"]
        assert process.communicate(timeout=60)[0] == "" and process.returncode == 0


def test_a_link_on_the_way_to_a_listeners_capture_is_not_followed(environment, folder, tmp_path):
    ruby = Ruby.find(DEBIAN_RUBY, environment)
    shutil.copytree(ROOT / "usr/lib/pagescope/ruby", folder / "lib")
    (folder / "out").mkdir()
    (folder / "out").chmod(0o777)
    variables = {**ruby.environment, "PAGESCOPE_OUT": folder / "out/own.pgs",
                 "PAGESCOPE_AT": "signal"}
    with unharmed([*AS_NOBODY, ruby.stock, "-Ilib", "-rpagescope", "target.rb", "idle"], folder,
                  variables) as pid:
        check_orders(snap(pid, tmp_path))
        (folder / "out").rename(folder / "elsewhere")
        (folder / "out").symlink_to("elsewhere")
        [line] = complaints(run(PAGESCOPE, "snap", pid, "-o", tmp_path / "again.pgs", status=2))
    assert "link" in line and not (tmp_path / "again.pgs").exists()
