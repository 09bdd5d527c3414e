"""Running the program under caps on memory, CPU time and file size."""

import os
import re
import resource
import subprocess

from support import PROGRAM, SANITIZER_REPORT

IS_SANITIZED = b"__asan_init" in PROGRAM.read_bytes()
# This is how the sanitizer enforces the cap, and no finding.
REFUSED_ALLOCATION = re.compile(r"==\d+==WARNING: AddressSanitizer failed to allocate \w+ bytes\n")


def run_capped(*args, megabytes=1024, seconds=10, file_bytes=None, stdout=subprocess.PIPE, env=None):
    """Fails if a cap on memory or time, or anything else, kills it. Sanitizers get more of both."""
    caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds * (8 if IS_SANITIZED else 1)}
    if file_bytes is not None:
        caps[resource.RLIMIT_FSIZE] = file_bytes
    # AddressSanitizer reserves terabytes of addresses, so it has to watch the memory itself.
    if not IS_SANITIZED:
        caps[resource.RLIMIT_AS] = megabytes << 20
    watch = f"hard_rss_limit_mb={2 * megabytes + 512}:allocator_may_return_null=1"
    watch += f":max_allocation_size_mb={megabytes // 2}"
    options = f"{os.environ.get('ASAN_OPTIONS', '')}:{watch}"

    def set_caps():
        for kind, cap in caps.items():
            resource.setrlimit(kind, (cap, cap))

    result = subprocess.run(
        [PROGRAM, *map(str, args)],
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env={**os.environ, "ASAN_OPTIONS": options, **(env or {})},
        preexec_fn=set_caps,
        timeout=600,
    )
    result.stdout = (result.stdout or b"").decode()
    result.stderr = REFUSED_ALLOCATION.sub("", result.stderr.decode(errors="replace"))
    if result.returncode < 0 or SANITIZER_REPORT.search(result.stderr) or "hard rss" in result.stderr:
        command = " ".join(map(str, args))[:300]
        raise AssertionError(f"bibweave {command}: status {result.returncode}\n{result.stderr[-2000:]}")
    return result
