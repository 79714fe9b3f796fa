"""The program that runs a learner's code, and reports plain data. An executor hosts it, afresh for each child.

It knows no answers, and imports none of gdlab's mathematics. It needs no signal, thread or process of its own.
Each function here is one request, apart from the first three, which are for the executor.

program.py, stand_ins.py, imports.py    load the code, and call its functions
compiling.py                            compile it, with type hints that cannot fail
own_calls.py                            a task's own way of calling
arguments.py, values.py, plots.py       what goes in, and what comes out, as plain data
watching.py                             what is observed of a call
script.py, gallery.py, allowances.py    watch a whole script
whole_run.py                            run a whole file as Python would, for its author to look at
experiments.py, sites.py, fingerprints.py   run edited versions of the code, and watch their values
symbols.py                              call a function on SymPy's symbols
environment/, forbid.py                 what the code finds around it
patches.py                              every change to the process, kept so that it can be undone
"""

import marshal
import os
import sys
from typing import TYPE_CHECKING, Any

from grader.execute.executor import TimeLimit
from grader.execute.runner import environment, imports
from grader.execute.runner.environment.notebook import Nothing
from grader.execute.runner.experiments import Experiments
from grader.execute.runner.forbid import forbid
from grader.execute.runner.patches import runner_patches
from grader.execute.runner.program import OwnCall, Program, Statement
from grader.execute.runner.values import Plain

if TYPE_CHECKING:
    from grader.execute.runner.script import ScriptObserver

time_limit: TimeLimit
program: Program
experiments: Experiments  # only while a mistake is being located
observer: "ScriptObserver"  # only for a script exercise


def use_time_limit(limit: TimeLimit) -> None:
    """Take the executor's way of interrupting code. This comes before any request."""
    global time_limit
    time_limit = limit


def suspend() -> None:
    """Take every patch and trap off, for an executor that shares its process with the runner."""
    runner_patches.suspend()


def resume() -> None:
    """Put them back for the next request."""
    runner_patches.resume()


def start(
    file: str,
    module: str,
    names: list[str],
    helpers: list[str],
    stand_ins: bytes | None,
    replaced: list[str],
    in_own_form: bool,
    forbidden: Plain,
    left_out: list[str],
    calls: dict[str, OwnCall],
    seed: int,
) -> None:
    """Get ready to run `file`, from the current folder, as `module`. None of its code runs yet."""
    global program
    environment.prepare(file, left_out)
    forbid(forbidden["imports"], forbidden["calls"])
    program = Program(file, module, names, helpers, time_limit=time_limit, calls=calls, seed=seed)
    program.globals["get_ipython"] = Nothing()
    runner_patches.set_item(sys.modules, module, program.module)
    if stand_ins:
        code = marshal.loads(stand_ins)
        program.use_stand_ins(code, replaced, in_own_form)
    if names:  # in a script exercise, the tracer loads the learner's modules
        imports.forgive_modules_in(os.getcwd())


def run(statements: list[Statement], seconds: float) -> list[Plain]:
    """Run top-level statements, and return their failures."""
    return program.run(statements, seconds)


def finish() -> Plain:
    """End the loading, and say what it defined and met."""
    loaded = program.finish()
    loaded["events"] = events()
    loaded["skipped"] = imports.skipped
    return loaded


def events() -> list[Plain]:
    """What the environment has done for the code, or refused it."""
    return environment.events.noted


def call(name: str, cases: list[list[Any]], parts: int, watch: str, seconds: float) -> list[Plain]:
    """Call a task's function on each case."""
    return program.call(name, cases, parts, watch, seconds)


def read(variables: list[str], in_full: bool) -> Plain:
    """The values of a task's variables."""
    return program.read(variables, in_full)


def begin_experiments(**subject: Any) -> None:
    """Get ready to run versions of the code behind one task."""
    global experiments
    experiments = Experiments(program, **subject)


def experiment(method: str, **arguments: Any) -> Any:
    """Pass a request on to the experiments."""
    return getattr(experiments, method)(**arguments)


def observe(notebook: bool) -> None:
    """Start to watch a whole script."""
    from grader.execute.runner.script import ScriptObserver

    global observer
    observer = ScriptObserver(program, notebook)


def observed() -> Plain:
    """What the script did."""
    return observer.report()


def run_whole(tree: bytes, missing: list[str], seconds: float) -> Plain:
    """Run a whole file as Python would, and say how it ended and which descents it took."""
    from grader.execute.runner.whole_run import traced_run

    return traced_run(program, tree, missing, seconds)


def on_symbols(name: str, **layout: Any) -> Any:
    """The polynomials that a task's function computes."""
    from grader.execute.runner.symbols import polynomials

    return polynomials(program.function_for(name), **layout)
