"""Builds and installs the programs that the benchmark runs. Each is fetched when it is first needed."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
STORE = ROOT / "target" / "bench"
OPEN_SPIEL = "open_spiel==2.0.2"


def set_up(*command: str | Path, variables: Mapping[str, str] | None = None) -> None:
    done = subprocess.run(command, cwd=ROOT, env={**os.environ, **(variables or {})}, stdout=sys.stderr, check=False)
    if done.returncode != 0:
        raise SystemExit(f"the benchmark could not be set up: `{' '.join(map(str, command))}` failed")


def houserules() -> Path:
    set_up("cargo", "build", "--quiet", "--release", "--package", "houserules-cli", "--target-dir", ROOT / "target")
    return ROOT / "target" / "release" / "houserules"


@cache
def rust_peers(native: bool) -> Path:
    folder = STORE / ("native" if native else "plain")
    flags = "-C target-cpu=native" if native else ""
    features = []
    if native and platform.machine() == "x86_64":
        # With AVX-512, Rust 1.95 crashes on shakmaty.
        flags += " -C target-feature=-avx512f"
        if "bmi2" in subprocess.check_output(["rustc", "--print", "cfg", *flags.split()], text=True):
            features = ["--features", "pext"]
    build = ["cargo", "build", "--quiet", "--release", "--locked", "--manifest-path", "bench/peers/Cargo.toml"]
    set_up(*build, "--target-dir", folder, *features, variables={"RUSTFLAGS": flags})
    return folder / "release" / "peers"


@cache
def debian_program(name: str) -> str:
    """A program from the package of the same name."""
    path = os.environ["PATH"] + os.pathsep + "/usr/games"
    if shutil.which(name, path=path) is None and shutil.which("apt-get"):
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        set_up(*as_root, "apt-get", "update", "-qq")
        set_up(*as_root, "apt-get", "install", "-qq", "--yes", name)
    program = shutil.which(name, path=path)
    if program is None:
        raise SystemExit(f"the benchmark needs the program `{name}`")
    return program


@cache
def python_with_open_spiel() -> Path:
    python = STORE / "python" / "bin" / "python"
    if not python.exists():
        set_up(sys.executable, "-m", "venv", STORE / "python")
    set_up(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", OPEN_SPIEL)
    return python
