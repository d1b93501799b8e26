"""Runs clang-tidy on the given sources, except those that passed before and have not changed.

A pass is remembered under a hash of the file, the project headers that it includes, the protos,
.clang-tidy and the tool's version, so it holds for every checkout and build type.

Usage, from the repository's root: tidy.py CACHE_FOLDER FILE...
"""

import functools
import hashlib
import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOL = "clang-tidy-22"
JOBS = 2
ROOT = Path.cwd().resolve()
BUILD = ROOT / "build"
INCLUDE = re.compile(r'^#include ["<](.+)[">]', re.MULTILINE)


@functools.cache
def includes(path: Path) -> list[str]:
    return INCLUDE.findall(path.read_text())


def preprocessor_flags(command: str) -> list[str]:
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    return [word for word in words if word.startswith(("-I", "-isystem", "-D"))]


def read_flags() -> dict[Path, list[str]]:
    """The flags of each source in the build, also of those that a unity build includes."""
    flags = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        members = includes(source) if source.parent.name == "Unity" else [entry["file"]]
        for member in members:
            flags[Path(member).resolve()] = preprocessor_flags(entry["command"])
    return flags


def project_headers(source: Path, folders: list[Path]) -> set[Path]:
    found = {source}
    pending = [source]
    while pending:
        path = pending.pop()
        for name in includes(path):
            for header in ((folder / name).resolve() for folder in [path.parent, *folders]):
                ours = header.is_relative_to(ROOT) and not header.is_relative_to(BUILD)
                if ours and header not in found and header.is_file():
                    found.add(header)
                    pending.append(header)
    return found


def fingerprint(source: Path, flags: list[str], version: bytes) -> str:
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    inputs = {ROOT / ".clang-tidy", *ROOT.glob("proto/**/*.proto")}
    digest = hashlib.sha256(version + bytes(source.relative_to(ROOT)))
    for path in sorted(inputs | project_headers(source, folders)):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def main() -> int:
    passed = Path(sys.argv[1])
    passed.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([TOOL, "--version"])
    known = read_flags()
    # For sources that only another configuration builds, such as the fuzz targets.
    every_folder = sorted({f for flags in known.values() for f in flags if not f.startswith("-D")})

    def check(name: str) -> bool:
        source = Path(name).resolve()
        flags = known.get(source, [*every_folder, "-DNDEBUG"])
        mark = passed / fingerprint(source, flags, version)
        if mark.exists():
            return True
        command = [TOOL, "--quiet", str(source), "--", "-std=c++20", *flags]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode == 0:
            mark.touch()
        else:
            print(done.stdout or done.stderr, end="", flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(JOBS) as pool:
        return 0 if all(list(pool.map(check, sys.argv[2:]))) else 1


if __name__ == "__main__":
    sys.exit(main())
