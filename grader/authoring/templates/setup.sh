#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Set AUTOGRADER to try it in another folder.
set -eu
cd "${AUTOGRADER:-/autograder}"

# Ubuntu's Python comes without venv. Gradescope's own harness runs on that Python, so we install beside it.
if ! python3 -c "import ensurepip" 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
fi
python3 -m venv venv
venv/bin/python -m pip install --no-cache-dir source/{{wheel}}
if [ -f source/exercise/requirements.txt ]; then
    venv/bin/python -m pip install --no-cache-dir -r source/exercise/requirements.txt
fi
chmod go= venv/lib/python*/site-packages/gdlab venv/lib/python*/site-packages/grader

# A fault shows now, and not when the first student submits. This also fills matplotlib's font cache.
venv/bin/python -I -m gdlab validate source/exercise --no-mutants --seeds 1
