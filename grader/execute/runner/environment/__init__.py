"""What a learner's code finds around it: the same in `check` and in `grade`, on every machine.

own_files, file_calls   a file that was handed in is found, by whatever path the code asks for it
notebook                progress bars, IPython and Colab, which need no package
pools                   a pool does its work in this process
refusals                the network and other processes, which confinement would refuse
randomness              unseeded random numbers are the same every time
events, patching        what the others share

None of this is confinement. The kernel keeps that, whatever the code does to these.
"""

import os
import sys

from grader.execute.runner.environment import events, file_calls, notebook, pools, randomness, refusals
from grader.execute.runner.environment.own_files import OwnFiles, SubfolderFinder


def prepare(file: str, left_out: list[str]) -> None:
    """For a child that is about to run `file` in the current folder. It cannot be undone."""
    events.main_file = file
    files = OwnFiles(os.getcwd(), left_out)
    sys.path.insert(0, files.folder)
    sys.meta_path.append(SubfolderFinder(files))
    file_calls.install(files)
    notebook.install(files)
    pools.install()
    refusals.install()
    randomness.install()
