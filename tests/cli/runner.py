"""Runs the named test modules, or all, on two processes. With CI=true, a skip is a failure."""

import os
import sys
import time
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


class Tally(unittest.TestResult):
    passed = 0

    def addSuccess(self, test):
        self.passed += 1


def run_module(name):
    tally, start = Tally(), time.monotonic()
    unittest.defaultTestLoader.loadTestsFromName(name).run(tally)
    failures = [f"{test}\n{trace}" for test, trace in tally.failures + tally.errors]
    failures += [f"{test}: passed unexpectedly" for test in tally.unexpectedSuccesses]
    skips = [f"{test}: {reason}" for test, reason in tally.skipped]
    return tally.passed, failures, skips, time.monotonic() - start


def main(names):
    modules = [Path(name).stem for name in names or sorted(Path(__file__).parent.glob("test_*.py"))]
    passed = failed = skipped = 0
    with ProcessPoolExecutor(2) as pool:
        outcomes = pool.map(run_module, modules)
        for module, (good, failures, skips, seconds) in zip(modules, outcomes):
            if os.environ.get("CI") == "true":
                failures, skips = failures + [f"{skip} (CI allows no skip)" for skip in skips], []
            for failure in failures:
                print("FAILED", failure)
            for skip in skips:
                print("skipped", skip)
            print(f"{module}: {'FAILED' if failures else 'ok'} ({seconds:.0f} s)", flush=True)
            passed, failed, skipped = passed + good, failed + len(failures), skipped + len(skips)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed + skipped else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
