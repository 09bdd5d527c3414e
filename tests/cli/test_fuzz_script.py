"""scripts/fuzz has every target, and takes its dictionaries from code that exists."""

import re

from support import ROOT, TestCase


class FuzzScript(TestCase):
    def test_every_target_names_code_that_exists(self):
        table = (ROOT / "scripts/fuzz").read_text("utf-8").partition("declare -A code=(")[2].partition("\n)")[0]
        code = dict(re.findall(r'\[(\w+)\]="([^"]+)"', table))
        self.assertEqual({f"fuzz_{name}" for name in code}, {path.stem for path in ROOT.glob("tests/fuzz/fuzz_*.c")})
        patterns = " ".join(code.values()).split()
        self.assertEqual([pattern for pattern in patterns if not any((ROOT / "src").glob(pattern))], [])
