"""Regenerate the tables of docs/benchmarks.md."""

import argparse
import shutil
from importlib import import_module

from benchmarks.harness import CACHE

NAMES = [
    "speed",
    "scaling",
    "reading",
    "error_control",
    "discovery",
    "prediction",
    "methods",
    "designs",
    "intervals",
]

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"some of: {', '.join(NAMES)}; all if none is given")
parser.add_argument(
    "--resume", action="store_true", help="keep the finished tasks of an earlier run"
)
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"no benchmark is called {unknown.pop()}")
for name in arguments.names or NAMES:
    if not arguments.resume:
        shutil.rmtree(CACHE / name, ignore_errors=True)
    import_module(f"benchmarks.{name}").main()
