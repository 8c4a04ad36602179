import functools

import pytest

pytest.register_assert_rewrite("support", "attach.targets")

from support.java import DEBIAN_JDK, JDKS, Java  # noqa: E402
from support.julia import VERSIONS, Julia  # noqa: E402
from support.native import Native  # noqa: E402
from support.process import isolated_environment  # noqa: E402
from support.ruby import RUBIES, USUAL_RUBY, Ruby  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked long")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--all"):
        return
    config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("long")])
    items[:] = [i for i in items if not i.get_closest_marker("long")]


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """Variables for a runtime, with one home (so one Julia depot) for the whole test run."""
    return isolated_environment(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def native(environment, tmp_path_factory):
    return Native(tmp_path_factory.mktemp("programs"), environment)


@pytest.fixture(scope="session", params=VERSIONS)
def julia(request, environment):
    return Julia.find(request.param, environment)


@pytest.fixture(scope="session", params=[
    pytest.param(version, marks=[] if version == USUAL_RUBY else pytest.mark.long)
    for version in RUBIES])
def ruby(request, environment):
    return Ruby.find(request.param, environment)


@pytest.fixture(scope="session")
def jdk(environment, tmp_path_factory):
    """Gives the JDK of a version, with the test programs on its class path."""
    return functools.cache(lambda version: Java.find(version, environment).with_classes(
        tmp_path_factory.mktemp("classes")))


@pytest.fixture(scope="session", params=[
    pytest.param(version, marks=[] if version == DEBIAN_JDK else pytest.mark.long)
    for version in JDKS])
def java(request, jdk):
    return jdk(request.param)
