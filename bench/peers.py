#!/usr/bin/env python3
"""Converts BibTeX to CSL-JSON beside pandoc and Citation.js, and fails if the items differ.

BIBWEAVE names the program, and BIBWEAVE_TEST_DATA the folder of the data. npm installs Citation.js
in build-citation-js. Every time includes the program's start.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from convert import Bench, heading
from measure import DATA, ROOT
from store import read_entries

# The last series that runs on Debian 12's Node.js.
CITATION_JS = {"@citation-js/core": "0.7.21", "@citation-js/plugin-bibtex": "0.7.21"}
PREFIX = ROOT / "build-citation-js"
# generateGraph would add to each item a record of how it was parsed, which the others do not write.
CITATION_JS_PROGRAM = """
const { Cite } = require("@citation-js/core");
require("@citation-js/plugin-bibtex");
const text = require("fs").readFileSync(process.argv[2], "utf8");
const cite = new Cite(text, { forceType: "@bibtex/text", generateGraph: false });
process.stdout.write(JSON.stringify(cite.data));
"""


def install_citation_js() -> Path:
    """Gives a script for Node.js that converts the file named after it."""
    packages = [f"{name}@{version}" for name, version in CITATION_JS.items()]
    quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    install = ["npm", "install", "--prefix", str(PREFIX), *quiet, *packages]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    script = PREFIX / "convert.js"
    script.write_text(CITATION_JS_PROGRAM)
    return script


def keys(path: Path) -> list[str]:
    return sorted(item["id"] for item in json.loads(path.read_bytes()))


def compare(bench: Bench) -> None:
    source = bench.bib(0)
    version = subprocess.check_output(["pandoc", "--version"], text=True).split()[1]
    peers: dict[str, list[str | Path]] = {
        f"pandoc {version}": ["pandoc", "--from=bibtex", "--to=csljson", source],
        f"Citation.js {CITATION_JS['@citation-js/core']}": ["node", install_citation_js(), source],
    }
    heading(f"BibTeX: {len(bench.entries):,} entries", source)
    # The peers merge nothing, so their items are compared with the unmerged ones.
    bench.convert(source, "unmerged.json", "-t", "csl", "--no-merge")()
    expected = keys(bench.folder / "unmerged.json")
    for name, command in peers.items():
        ours, theirs = bench.rounds(
            bench.convert(source, "merged.json", "-t", "csl"), bench.peer("peer.json", *command)
        )
        bench.compare("to CSL-JSON", ours, name, theirs)
        found = keys(bench.folder / "peer.json")
        line = f"items and their keys: {len(expected):,}, and {name} {len(found):,}"
        bench.agree([(line, found == expected)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=DATA / "dblp-bibtex/corpus.bib.gz")
    parser.add_argument("--entries", type=int, default=10_000, help="from the corpus's start")
    parser.add_argument("--runs", type=int, default=3, help="rounds, whose median counts")
    options = parser.parse_args()
    if min(options.entries, options.runs) < 1:
        parser.error("a number is out of range")
    if missing := [name for name in ("time", "pandoc", "node", "npm") if not shutil.which(name)]:
        raise SystemExit(f"not installed: {', '.join(missing)}; bench/run installs them")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch), read_entries(options.corpus)[: options.entries])
        compare(bench)
    if bench.failures:
        raise SystemExit(f"\n{bench.failures} of the checks failed")


if __name__ == "__main__":
    main()
