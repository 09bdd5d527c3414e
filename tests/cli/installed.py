"""The build under test, installed into a scratch folder."""

import os
import subprocess
import tempfile
from pathlib import Path

from support import PROGRAM, TestCase

BUILD = PROGRAM.parent


def call(*command, env=None, cwd=None):
    """Runs another program, which must succeed."""
    result = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=300,
    )
    if result.returncode:
        raise AssertionError(f"{command}: status {result.returncode}\n{result.stdout}{result.stderr}")
    return result


class InstalledTestCase(TestCase):
    """`prefix` is not where the tree was installed: it has been moved since."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        first = Path(scratch.name, "first")
        call("cmake", "--install", BUILD, "--prefix", first)
        cls.prefix = first.rename(Path(scratch.name, "moved"))
