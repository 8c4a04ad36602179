"""Running JVMs for tests to attach to and steer, and what jcmd says of them."""
import contextlib
import re
from collections import Counter

from support.java import AGENT, G1
from support.process import PAGESCOPE, run
from support.report import report
from support.service import Service, limited

PRIMITIVES = {"B": "byte", "C": "char", "D": "double", "F": "float", "I": "int", "J": "long",
              "S": "short", "Z": "boolean"}


def agent(options):
    return f"-agentpath:{AGENT}={options}"


@contextlib.contextmanager
def waiting(java, folder, *arguments):
    """The id of a JVM with no agent, whose program has done its work. It must then end well."""
    with limited(java.stock, *G1, *arguments, "wait", cwd=folder, env=java.environment) as process:
        assert process.stdout.readline() == "ready\n", process.stderr.read()
        yield process.pid
        stdout, stderr = process.communicate(timeout=60)
        assert (process.returncode, stdout) == (0, "") and "pagescope: " not in stderr, stderr


@contextlib.contextmanager
def service(java, folder, *flags, launcher=()):
    """Obedient.java, whose capture is heap.pgs if it has one."""
    with limited(*launcher, java.stock, *G1, *flags, "Obedient",
                 cwd=folder, env=java.environment) as process:
        greeting = process.stdout.readline()
        assert greeting.startswith("ready"), greeting + process.stderr.read()
        yield Service(process, int(greeting.split()[1]), folder / "heap.pgs")


def snap(pid, capture, *options):
    run(PAGESCOPE, "snap", pid, "-o", capture, *options)
    return report(capture)


def source_name(descriptor):
    """`[[Ljava.lang.String;` as `java.lang.String[][]`."""
    element = descriptor.lstrip("[")
    depth = len(descriptor) - len(element)
    return (PRIMITIVES.get(element, element[1:-1]) if depth else element) + "[]" * depth


def histogram(java, pid, *options):
    """The objects and the bytes of each class, by GC.class_histogram."""
    objects, sizes = Counter(), Counter()
    text = java.jcmd(pid, "GC.class_histogram", *options)
    for count, size, name in re.findall(r"^ *\d+: +(\d+) +(\d+) +(\S+)", text, re.MULTILINE):
        objects[source_name(name)] += int(count)
        sizes[source_name(name)] += int(size)
    assert len(objects) > 100, text
    return objects, sizes
