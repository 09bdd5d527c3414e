"""A folder of src/ includes only folders of a lower level."""

import re

from support import ROOT, TestCase

LEVELS = [
    "base",
    "text rdf",
    "record graph",
    "formats identity mapping sparql",
    "corpus store",
    "pages",
    "site server",
    "cli api",
]
LEVEL = {folder: level for level, folders in enumerate(LEVELS) for folder in folders.split()}
SOURCE = ROOT / "src"


class Layout(TestCase):
    def test_every_folder_has_a_level(self):
        self.assertLessEqual({path.name for path in SOURCE.iterdir()}, set(LEVEL))

    def test_includes_point_downwards(self):
        wrong = []
        for path in sorted(SOURCE.rglob("*.[ch]")):
            own = path.relative_to(SOURCE).parts[0]
            for header in re.findall(r'^#\s*include "(.+?)"', path.read_text("utf-8"), re.M):
                other = header.split("/")[0]
                if other != own and LEVEL.get(other, len(LEVELS)) >= LEVEL[own]:
                    wrong.append(f"{path.relative_to(ROOT)} includes {header}")
        self.assertEqual(wrong, [])
