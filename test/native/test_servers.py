"""On Debian's Redmine and Tomcat, nearly all of malloc and of RSS is explained."""
import pytest

from support.native import check_explained
from support.servers import REDMINE_PAGES, TOMCAT_PAGES, redmine, tomcat

pytestmark = pytest.mark.long


# The blocks in jemalloc's own caches count as in use, and have no owner.
@pytest.mark.parametrize("preload, most_vague", [("", 0.1), ("libjemalloc.so.2", 0.15)])
def test_redmines_memory_is_explained(environment, tmp_path, preload, most_vague):
    with redmine(environment, tmp_path, preload=preload) as server:
        server.load(REDMINE_PAGES)
        check_explained(server.snap(), most_vague)


def test_tomcats_memory_is_explained(environment, tmp_path):
    with tomcat(environment, tmp_path) as server:
        server.load(TOMCAT_PAGES)
        check_explained(server.snap())
