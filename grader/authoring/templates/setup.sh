#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Set AUTOGRADER to try it in another folder.
set -eu
cd "${AUTOGRADER:-/autograder}"

# Students write for a current Python, and the image has 3.10. Gradescope's own harness runs on that one,
# so ours goes beside it: conda-forge's build, fetched by a small installer that pip can get.
python=python3
if ! python3 -c "import sys; sys.exit(sys.version_info < (3, 13))"; then
    if ! python3 -c "import ensurepip" 2>/dev/null; then  # Ubuntu's Python comes without venv
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
    fi
    installer=$(mktemp -d)
    python3 -m venv "$installer"
    "$installer/bin/python" -m pip install --no-cache-dir "py-rattler==0.30.*"
    "$installer/bin/python" - "$PWD/python" "$installer/cache" <<'PYTHON'
import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve

folder, cache = sys.argv[1:]
packages = asyncio.run(solve(["conda-forge"], ["python=3.13"], virtual_packages=VirtualPackage.detect()))
asyncio.run(install(packages, folder, cache_dir=cache, show_progress=False))
os._exit(0)  # the installer's threads can crash Python's usual shutdown, and that would fail the build
PYTHON
    rm -r "$installer"
    python=python/bin/python
fi
"$python" -m venv venv
venv/bin/python -m pip install --no-cache-dir "source/{{wheel}}[staff]"
if [ -f source/exercise/requirements.txt ]; then
    venv/bin/python -m pip install --no-cache-dir -r source/exercise/requirements.txt
fi

# On a kernel without Landlock, students' code runs as another user, and permissions are its fence.
chmod go= source venv/lib/python*/site-packages/gdlab venv/lib/python*/site-packages/grader

# Grade the solution, so that a fault shows now and not when the first student submits.
# This also fills matplotlib's font cache.
trial=$(mktemp -d)
venv/bin/python -I -m grader.classroom.gradescope source/exercise source/exercise/solution "$trial/results.json"
cat "$trial/results.json"
rm -r "$trial"
