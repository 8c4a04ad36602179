"""One capture from Julia 1.12 serves every format."""
from pathlib import Path

import pytest

from support.julia import Julia
from support.report import report


@pytest.fixture(scope="session")
def capture(environment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    Julia.find("1.12", environment).run_fork(Path(__file__).with_name("orders.jl"), cwd=folder)
    return folder / "heap.pgs"


@pytest.fixture(scope="session")
def summary(capture):
    return report(capture)
