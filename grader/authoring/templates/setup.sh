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

# On a kernel without Landlock, students' code runs as another user, and permissions are its fence.
chmod go= source venv/lib/python*/site-packages/gdlab venv/lib/python*/site-packages/grader

# Grade the solution, so that a fault shows now and not when the first student submits.
# This also fills matplotlib's font cache.
trial=$(mktemp -d)
venv/bin/python -I -m grader.classroom.gradescope source/exercise source/exercise/solution "$trial/results.json"
cat "$trial/results.json"
rm -r "$trial"
