"""Debian's Redmine and Tomcat, on loopback: nearly all of malloc and of RSS is explained."""
import contextlib
import shutil
import socket
import urllib.error
import urllib.request

import pytest

from support.java import DEBIAN_JDK, Java
from support.native import check_explained
from support.process import PAGESCOPE, run, started
from support.report import report
from support.ruby import DEBIAN_RUBY, Ruby
from support.service import wait_until

pytestmark = pytest.mark.long
REDMINE = "/usr/share/redmine"
DATABASE = "/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default"


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


def fetch(port, path):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{port}{path}", timeout=60) as answer:
        return answer.read()


def snapshot_under_load(command, folder, port, paths, **options):
    def answers():
        with contextlib.suppress(urllib.error.URLError):
            return fetch(port, paths[0])

    quietly = ["sh", "-c", f'exec "$@" > "{folder}/log" 2>&1', "sh", *command]
    with started(PAGESCOPE, "run", "-o", folder / "heap.pgs", "--at", "signal", "--", *quietly,
                 **options) as server:
        wait_until(answers)
        for path in paths * 40:
            fetch(port, path)
        run(PAGESCOPE, "snap", server.pid, "-o", folder / "now.pgs")
    return report(folder / "now.pgs")


# The blocks in jemalloc's own caches count as in use, and have no owner.
@pytest.mark.parametrize("preload, most_vague", [("", 0.1), ("libjemalloc.so.2", 0.15)])
def test_redmine(environment, tmp_path, port, preload, most_vague):
    ruby = Ruby.find(DEBIAN_RUBY, environment)
    database = shutil.copy(DATABASE, tmp_path)
    variables = {**ruby.environment, "LD_PRELOAD": preload, "RAILS_ENV": "production",
                 "REDMINE_INSTANCE": "default", "DATABASE_URL": f"sqlite3:{database}"}
    check_explained(snapshot_under_load(
        ["puma", "--bind", f"tcp://127.0.0.1:{port}", "--threads", "4:4"], tmp_path, port,
        ["/", "/projects", "/issues", "/login", "/search?q=memory"], cwd=REDMINE, env=variables),
        most_vague)


def test_tomcat(environment, tmp_path, port):
    java = Java.find(DEBIAN_JDK, environment)
    base = tmp_path / "tomcat"
    java.run("tomcat10-instance-create", "-p", port, base, stdin="\n")
    settings = base / "conf/server.xml"
    settings.write_text(settings.read_text().replace('port="8005"', 'port="-1"')
                        .replace(f'port="{port}"', f'address="127.0.0.1" port="{port}"'))
    shutil.copytree("/usr/share/tomcat10-examples/examples", base / "webapps/examples")
    variables = {**java.environment, "JAVA_HOME": java.home, "CATALINA_BASE": base,
                 "CATALINA_OPTS": "-XX:+UseG1GC -Xmx512m"}
    check_explained(snapshot_under_load(
        ["/usr/share/tomcat10/bin/catalina.sh", "run"], tmp_path, port,
        ["/examples/servlets/servlet/SessionExample", "/examples/jsp/jsp2/el/basic-arithmetic.jsp"],
        env=variables))
