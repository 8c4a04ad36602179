"""Leaks that are planted in Redmine and Tomcat come first in the report, and nothing else does."""
from pathlib import Path

import pytest

from support.diagnosis import check_no_leak, line_of
from support.java import DEBIAN_JDK, Java
from support.process import ROOT
from support.servers import REDMINE_PAGES, TOMCAT_PAGES, redmine, tomcat
from support.service import wait_until

pytestmark = pytest.mark.long
SOURCES = {path.name: path for folder in (Path(__file__).parent / "servers", ROOT / "doc/examples")
           for path in folder.iterdir()}


def ranked(summary):
    """Each suspect's holder, pattern, file and line."""
    return [(suspect["holder"], suspect.get("pattern"), Path(suspect["site"]["file"]).name,
             suspect["site"]["line"]) for suspect in summary["verdict"]["suspects"]]


def at(file, mark):
    return file, line_of(SOURCES[file], mark)


def test_a_cache_and_a_thread_local_lead_redmines_report(environment, tmp_path):
    with redmine(environment, tmp_path, "--sites", rackup=SOURCES["leaky.ru"]) as server:
        server.load(REDMINE_PAGES, 60)
        cache, trail = ranked(server.snap())[:2]
    assert cache == ("PageCache::PAGES", None, *at("leaky.ru", "# the cache"))
    assert trail[0].endswith("[:audit_trail]")
    assert trail[1:] == ("thread-local", *at("leaky.ru", "# the thread-local"))


def test_a_cache_a_thread_local_and_old_class_loaders_lead_tomcats_report(environment, tmp_path):
    java = Java.find(DEBIAN_JDK, environment)
    for name in ("Shop", "Reports"):
        java.run(java.tool("javac"), "-cp", "/usr/share/tomcat10/lib/servlet-api.jar", "-d",
                 tmp_path / name / "WEB-INF/classes", SOURCES[f"{name}.java"])
        (tmp_path / name / "WEB-INF/web.xml").write_text("<web-app/>")
    # After a redeploy, Tomcat would replace one thread a second, and its thread-locals with it.
    (tmp_path / "Reports/META-INF").mkdir()
    (tmp_path / "Reports/META-INF/context.xml").write_text(
        '<Context renewThreadsWhenStoppingContext="false"/>')
    with tomcat(environment, tmp_path, "--sites",
                applications=[tmp_path / "Shop", tmp_path / "Reports"]) as server:
        for _ in range(5):
            old = server.fetch("/Reports/version")
            (tmp_path / "tomcat/webapps/Reports/WEB-INF/web.xml").touch()
            wait_until(lambda: server.answers("/Reports/version") not in (None, old))
        server.load([*TOMCAT_PAGES, "/Shop/buy"], 800)
        cache, trail, loaders = ranked(server.snap())[:3]
    assert cache == ("Shop.PAGES", None, *at("Shop.java", "// the cache"))
    assert trail[0].endswith("Shop.TRAIL")
    assert trail[1:] == ("thread-local", *at("Shop.java", "// the thread-local"))
    assert loaders[0].startswith("sun.security.jca.Providers.providerList")
    assert loaders[1:] == ("leaked-class-loader", *at("Reports.java", "FONTS"))


@pytest.mark.parametrize("start, pages", [(redmine, REDMINE_PAGES), (tomcat, TOMCAT_PAGES)])
def test_with_no_planted_leak_nothing_is_called_one(environment, tmp_path, start, pages):
    with start(environment, tmp_path, "--sites") as server:
        server.load(pages, 60)
        check_no_leak(server.snap())
