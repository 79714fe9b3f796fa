"""What a learner's code finds around it: the same in `check` and in `grade`, on every machine.

own_files, file_calls   a file that was handed in is found, by whatever path the code asks for it
notebook                progress bars, IPython and Colab, which need no package
idle_pyplot             plots that draw nothing, where there is no matplotlib
pools                   a pool does its work in this process
refusals                the network and other processes, which confinement would refuse
randomness              unseeded random numbers are the same every time
events, on_import       what the others share

None of this is confinement. The kernel keeps that, whatever the code does to these.
"""

import os
import sys

from grader.execute.runner.environment import events, file_calls, idle_pyplot, notebook, pools, randomness, refusals
from grader.execute.runner.environment.own_files import OwnFiles, SubfolderFinder
from grader.execute.runner.patches import runner_patches


def prepare(file: str, left_out: list[str]) -> None:
    """Patch the process for a child that is about to run `file` in the current folder."""
    events.main_file = file
    files = OwnFiles(os.getcwd(), left_out)
    runner_patches.set(sys, "argv", [file])
    runner_patches.set(sys, "path", [files.folder, *sys.path])
    runner_patches.add_finder(SubfolderFinder(files), first=False)
    file_calls.install(files)
    notebook.install(files)
    idle_pyplot.install()
    pools.install()
    refusals.install()
    randomness.install()
