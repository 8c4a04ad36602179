"""The snapshot near the highest RSS forces no collection, and outlasts a signal."""
import signal

import pytest

from support.diagnosis import profile
from support.julia import PROGRAMS, facts
from support.process import PAGESCOPE, started, wait_until_idle
from support.report import report, types


def test_the_peak_forces_no_collection(julia, tmp_path):
    program = PROGRAMS / "peak_collections.jl"
    profiled = profile(julia, tmp_path, program)
    assert facts(profiled) == facts(julia.run(julia.stock, program))
    assert facts(profiled)["while_growing"] == "0"
    assert types(report(profiled.capture, "--snapshot", "peak"))["Main.Marker"]["live"] == 1000


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=lambda s: s.name)
def test_the_peak_is_reported_after_a_signal(julia, number, tmp_path):
    capture = tmp_path / "heap.pgs"
    with started(PAGESCOPE, "run", "-o", capture, "--", julia.stock, PROGRAMS / "peak_waiting.jl",
                 env=julia.environment) as process:
        assert process.stdout.readline() == "ready\n"
        wait_until_idle(process)
        process.send_signal(number)
        _, text = process.communicate(timeout=60)
    rows = types(report(capture, "--snapshot", "peak"))["Main.Row"]
    assert 750_000 <= rows["live"] <= 3_000_000  # the budget allows a third of the growth in RSS
    assert rows["holders"][0]["root"] == "main task"
    assert "Main.Row" in text
