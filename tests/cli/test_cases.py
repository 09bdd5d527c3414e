"""The small inputs of tests/cases, against the model-labelled answers in expected.json.

`records` holds only the fields that a case is about, `absent` the fields that no record may have,
and `warns` asks for a warning. `count` is the number of records, and `contains` and `lacks` are texts
of the output. `args` replaces the command.
"""

import json

from support import ROOT, TestCase, plain, run

CASES = ROOT / "tests/cases"


def without_tags(value):
    if isinstance(value, dict):
        return {key: without_tags(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_tags(item) for item in value]
    return plain(value) if isinstance(value, str) else value


class Cases(TestCase):
    def check(self, name, case):
        args = case.get("args", ["convert", "--no-merge", "-t", "csl"])
        result = run(*args, CASES / name, status=None)
        self.assertIn(result.returncode, (0, 3), result.stderr)
        for text in case.get("contains", []):
            self.assertIn(text, result.stdout, case["why"])
        for text in case.get("lacks", []):
            self.assertNotIn(text, result.stdout, case["why"])
        if "count" in case:
            self.assertEqual(len(json.loads(result.stdout)), case["count"], case["why"])
        if "records" in case:
            self.check_records(result, case)
        if case.get("warns"):
            self.assertIn("warning:", result.stderr)

    def check_records(self, result, case):
        records = without_tags(json.loads(result.stdout))
        self.assertEqual(len(records), len(case["records"]), case["why"])
        for record, expected in zip(records, case["records"]):
            self.assertEqual({field: record.get(field) for field in expected}, expected, case["why"])
            if "date-parts" not in record.get("issued", {}):
                record.pop("issued", None)
            self.assertEqual(set(record) & set(case.get("absent", [])), set(), case["why"])


def add_case(name, case):
    setattr(Cases, f"test_{name}", lambda self: self.check(name, case))


for item in json.loads((CASES / "expected.json").read_text("utf-8")).items():
    add_case(*item)
