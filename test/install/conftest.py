import functools

import pytest

from support.process import PAGESCOPE, ROOT, run
from support.stranger import public_folder, reachable_runtime


@pytest.fixture(scope="session")
def public():
    with public_folder() as folder:
        yield folder


@pytest.fixture(scope="session")
def runtime(public):
    return functools.partial(reachable_runtime, folder=public)


@pytest.fixture(scope="session")
def version():
    return run(PAGESCOPE, "--version").stdout.split()[1]


@pytest.fixture(scope="session")
def packages(version):
    """Gives the tarball and the .deb that `make dist` made in a checkout."""
    def find(checkout=ROOT):
        paths = (checkout / f"build/dist/pagescope-{version}-linux-x86_64.tar.gz",
                 checkout / f"build/dist/pagescope_{version}_amd64.deb")
        assert all(path.exists() for path in paths), "run `make dist` first"
        return paths
    return find


@pytest.fixture(scope="session")
def unpacked(public, packages, version):
    """The tarball's prefix."""
    run("tar", "-xpf", packages()[0], "-C", public)
    return public / f"pagescope-{version}"
