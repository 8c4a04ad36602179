"""The manual's recipe profiles Spark's executors, in a cluster on loopback."""
import re

import pytest

from support.diagnosis import MIB
from support.java import DEBIAN_JDK, Java
from support.process import ROOT, runtime_prefix
from support.report import report


@pytest.mark.long
def test_the_executors_captures_merge_and_name_the_cache(environment, tmp_path):
    java, spark = Java.find(DEBIAN_JDK, environment), runtime_prefix("pyspark-4")
    recipe = re.search(r"^--conf (\S+)$", (ROOT / "doc/production.md").read_text(), re.MULTILINE)[1]
    settings = [recipe.replace("PREFIX", str(ROOT / "usr")).replace("/shared/heaps", str(tmp_path)),
                "spark.ui.enabled=false", "spark.driver.host=127.0.0.1",
                "spark.scheduler.minRegisteredResourcesRatio=1", "spark.cores.max=2"]
    # Its workers write in SPARK_HOME.
    [installed] = set(path.resolve() for path in spark.glob("lib/python*/site-packages/pyspark"))
    home = tmp_path / "spark"
    home.mkdir()
    for entry in installed.iterdir():
        (home / entry.name).symlink_to(entry)
    result = java.run(
        home / "bin/spark-submit", "--master", "local-cluster[2,1,1024]",
        *(word for setting in settings for word in ("--conf", setting)),
        ROOT / "test/java/programs/cached_rows.py", cwd=tmp_path, timeout=400,
        env={"JAVA_HOME": java.home, "SPARK_HOME": home, "SPARK_LOCAL_IP": "127.0.0.1",
             "SPARK_SCALA_VERSION": "2.13", "PYSPARK_PYTHON": spark / "bin/python"})
    assert "rows 20000000" in result.stdout
    merged = report(*tmp_path.glob("*.pgs"), "--snapshot", "peak")
    assert merged["processes"] == 2
    [live] = [cause for cause in [merged["verdict"], *merged["verdict"]["next"]]
              if cause["cause"] == "live"]
    assert "memoryStore" in live["holder"] and live["bytes"] > 150 * MIB
