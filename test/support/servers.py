"""Debian's Redmine and Tomcat, profiled on loopback."""
import contextlib
import shutil
import socket
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from support.java import DEBIAN_JDK, Java
from support.process import PAGESCOPE, run, started
from support.report import report
from support.ruby import DEBIAN_RUBY, Ruby
from support.service import wait_until

REDMINE = "/usr/share/redmine"
DATABASE = "/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default"
REDMINE_PAGES = ["/", "/projects", "/issues", "/login", "/search?q=memory"]
TOMCAT_PAGES = ["/examples/servlets/servlet/SessionExample",
                "/examples/jsp/jsp2/el/basic-arithmetic.jsp"]


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    folder: Path

    def fetch(self, path):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{self.port}{path}", timeout=60) as answer:
            return answer.read()

    def answers(self, path):
        with contextlib.suppress(urllib.error.URLError):
            return self.fetch(path)

    def load(self, paths, rounds=40):
        for path in paths * rounds:
            self.fetch(path)

    def snap(self):
        run(PAGESCOPE, "snap", self.pid, "-o", self.folder / "now.pgs")
        return report(self.folder / "now.pgs")


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


@contextlib.contextmanager
def serving(command, folder, port, first_page, options, at, **how):
    """With no trigger in `at`, it is not profiled."""
    quietly = ["sh", "-c", f'exec "$@" > "{folder}/log" 2>&1', "sh", *command]
    launcher = [PAGESCOPE, "run", "-o", folder / "heap.pgs", "--at", at, *options, "--"]
    with started(*launcher * bool(at), *quietly, **how) as process:
        server = Server(process.pid, port, folder)
        wait_until(lambda: server.answers(first_page))
        yield server


def redmine(environment, folder, *options, at="signal", preload="", rackup="config.ru"):
    ruby, port = Ruby.find(DEBIAN_RUBY, environment), unused_port()
    database = shutil.copy(DATABASE, folder)
    variables = {**ruby.environment, "LD_PRELOAD": preload, "RAILS_ENV": "production",
                 "REDMINE_INSTANCE": "default", "DATABASE_URL": f"sqlite3:{database}"}
    return serving(["puma", "--bind", f"tcp://127.0.0.1:{port}", "--threads", "4:4", rackup],
                   folder, port, REDMINE_PAGES[0], options, at, cwd=REDMINE, env=variables)


def tomcat(environment, folder, *options, at="signal", flags="", applications=()):
    """It serves its examples and `applications`, and looks for changed ones every second."""
    java, port, base = Java.find(DEBIAN_JDK, environment), unused_port(), folder / "tomcat"
    java.run("tomcat10-instance-create", "-p", port, base, stdin="\n")
    settings = base / "conf/server.xml"
    settings.write_text(settings.read_text().replace('port="8005"', 'port="-1"')
                        .replace(f'port="{port}"', f'address="127.0.0.1" port="{port}"')
                        .replace("<Engine ", '<Engine backgroundProcessorDelay="1" '))
    for application in [Path("/usr/share/tomcat10-examples/examples"), *applications]:
        shutil.copytree(application, base / "webapps" / application.name)
    variables = {**java.environment, "JAVA_HOME": java.home, "CATALINA_BASE": base,
                 "CATALINA_OPTS": f"-XX:+UseG1GC -Xmx1g {flags}"}
    return serving(["/usr/share/tomcat10/bin/catalina.sh", "run"], folder, port, TOMCAT_PAGES[0],
                   options, at, env=variables)
