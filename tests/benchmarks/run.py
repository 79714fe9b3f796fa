"""Every benchmark: python tests/benchmarks/run.py [PEER_SCRIPT] [--students 100 1000 10000]

The arguments go to bench_grade.py. Each bench_*.py also runs by itself.
"""

import subprocess
import sys
from pathlib import Path

for name in ("fit", "commands", "sizes", "capture", "page", "locate", "review", "site", "grade"):
    print(f"\n## {name}\n", flush=True)
    arguments = sys.argv[1:] if name == "grade" else []
    has_limits = name in ("page", "review", "site")  # these exit with 1 if one is missed
    subprocess.run([sys.executable, Path(__file__).with_name(f"bench_{name}.py"), *arguments], check=not has_limits)

for kind in ("notebooks", "scripts"):
    arguments = [*sys.argv[1:], "--kind", kind, "--students", "100"]
    subprocess.run([sys.executable, Path(__file__).with_name("bench_grade.py"), *arguments], check=True)
