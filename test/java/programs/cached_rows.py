"""A Spark job that caches about 150 MiB on each of two executors."""
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
rows = spark.range(0, 20_000_000, numPartitions=8).selectExpr("rand(1) AS a", "rand(2) AS b")
print("rows", rows.cache().count())
spark.stop()
