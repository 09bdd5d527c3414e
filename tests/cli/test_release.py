"""This build still offers all that each release did. test_store_v1.py does the same for the store."""

import tarfile
from urllib.parse import urljoin

import offers
from installed import BUILD, call
from sites import BASE, MANIFEST, Page, contents, publish, works
from support import ROOT, TestCase
from test_library import FLAGS

RELEASES = sorted(path for path in (ROOT / "tests/release").iterdir() if path.is_dir())


class ReleaseCase(TestCase):
    def for_each_release(self, check):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            with self.subTest(release.name):
                check(release)


class Offers(ReleaseCase):
    def test_nothing_is_lost(self):
        self.for_each_release(self.check_topics)

    def check_topics(self, release):
        topics = {topic.__name__: topic for topic in offers.TOPICS}
        files = sorted((release / "offers").iterdir())
        self.assertTrue(files)
        for path in files:
            with self.subTest(f"{release.name} {path.stem}"):
                promised = set(path.read_text("utf-8").splitlines())
                self.assertTrue(promised)
                lost = promised - offers.survey(topics[path.stem], release)
                self.assertFalse(lost, "no longer offered:\n" + "\n".join(sorted(lost)))


class Program(ReleaseCase):
    def output(self, release, headers):
        """Builds the release's program with the header in a folder, and runs it on today's library."""
        program = self.folder / "program"
        call("cc", "-std=c11", *FLAGS.split(), "-Wno-deprecated-declarations", "-I", headers,
             release / "program.c", "-o", program, "-L", BUILD, "-lbibweave")
        result = call(program, cwd=self.folder, env={"LD_LIBRARY_PATH": str(BUILD)})
        self.assertEqual(result.stderr, "")
        return result.stdout.splitlines()

    def test_it_runs_alike_with_its_own_header_and_with_todays(self):
        self.for_each_release(self.check_program)

    def check_program(self, release):
        released = self.output(release, release)
        self.assertIn("BIBWEAVE_OK is 0", released)
        self.assertEqual(self.output(release, ROOT / "src/api"), released)


def redirects(site):
    """The folder to which each redirect leads, by its own folder."""
    found = {}
    for path in site.glob("*/*/index.html"):
        folder = f"{path.parent.relative_to(site)}/"
        if target := Page(path).redirect:
            found[folder] = urljoin(BASE + folder, target).removeprefix(BASE).removesuffix("index.html")
    return found


class Site(ReleaseCase):
    def test_it_is_published_again(self):
        self.for_each_release(self.check_site)

    def check_site(self, release):
        site, fresh = self.folder / release.name / "site", self.folder / release.name / "fresh"
        with tarfile.open(release / "site.tar.xz") as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                self.write(f"{release.name}/{member.name}", archive.extractfile(member).read())
        self.write(site / "CNAME", "example.org\n")
        old_works = works(site)
        [(oldest, target)] = redirects(site).items()
        self.assertEqual(target, old_works["Warps and Their Tension"])

        # Another title changes every page, and --strict fails on a file that is not known as ours.
        for folder in site, fresh:
            publish(folder, release / "editions/3.bib", "--title", "Another title", "--strict")

        new_works, moved = works(site), redirects(site)
        self.assertEqual(moved.get(oldest), new_works["Warps and Their Tension"])
        self.assertEqual(moved.get(old_works["Wefts of Slik"]), new_works["Wefts of Silk"])
        self.assertFalse((site / old_works["Bleaching Fields"]).exists())

        found = {path: data for path, data in contents(site).items() if not path.startswith(tuple(moved))}
        expected = {**contents(fresh), "CNAME": b"example.org\n"}
        differing = {path for path in found | expected if found.get(path) != expected.get(path)}
        self.assertEqual(differing, {MANIFEST})
