"""Converts a folder of shards to N-Triples on Apache Spark, one task for each shard.

spark-submit scripts/spark_convert.py SHARDS OUTPUT [OPTION OF CONVERT]...

Every worker needs bibweave (on its PATH, or as $BIBWEAVE is here), and both folders at these paths.
"""

import importlib
import os
import subprocess
import sys
from pathlib import Path

SOME_INPUT_SKIPPED = 3


def convert(command: list[str], shard: Path, target: Path) -> tuple[Path, int, str]:
    """bibweave writes a file whole or not at all, so Spark may run a task again."""
    target.parent.mkdir(parents=True, exist_ok=True)
    done = subprocess.run(
        [*command, str(shard), "-o", str(target)], capture_output=True, text=True, errors="replace"
    )
    if done.returncode not in (0, SOME_INPUT_SKIPPED):
        raise RuntimeError(f"{shard}: status {done.returncode}\n{done.stderr[-2000:]}")
    return shard, done.returncode, done.stderr[-2000:]


def main(arguments: list[str]) -> int:
    if len(arguments) < 2:
        sys.exit(__doc__)
    source, output = Path(arguments[0]).resolve(), Path(arguments[1]).resolve()
    command = [os.environ.get("BIBWEAVE", "bibweave"), "convert", "--stream", *arguments[2:]]
    names = [path.relative_to(source) for path in sorted(source.rglob("*")) if path.is_file()]
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    if not names:
        sys.exit(f"{source} holds no shard")
    if output.exists() and any(output.iterdir()):
        sys.exit(f"{output} is not empty")
    # Imported by name, so that the types can be checked without pyspark.
    with importlib.import_module("pyspark").SparkContext(appName="bibweave") as spark:
        outcomes = (
            spark.parallelize(names, len(names))
            .map(lambda name: convert(command, source / name, output / f"{name}.nt.gz"))
            .filter(lambda outcome: outcome[1] == SOME_INPUT_SKIPPED)
            .collect()
        )
    for shard, _, messages in outcomes:
        print(f"{shard}: some input was skipped\n{messages}", file=sys.stderr)
    return SOME_INPUT_SKIPPED if outcomes else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
