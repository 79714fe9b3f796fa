"""Asking, limits and blame, for forked and spawned children alike."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest

from grader.execute.executor import ExecutorFault, Stopped
from grader.execute.limits import Limits
from grader.execute.sandbox.sandbox import Sandbox

TIGHT = Limits(memory_mb=200, file_mb=8, scratch_mb=16, output_kb=4, processes=8)
forks = pytest.mark.skipif(
    sys.platform != "linux" or os.environ.get("GDLAB_SPAWN") == "1", reason="there is no warm process here"
)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.fixture(scope="module", params=["confined", "spawned"])
def sandbox(request, open_sandbox):
    return open_sandbox(request.param == "confined", spawn=request.param == "spawned", limits=TIGHT)


@pytest.fixture(scope="module")
def unconfined(open_sandbox):
    return open_sandbox(False, limits=TIGHT)


def run(child, code, seconds=10, **names):
    return child.ask("run", {"code": code, **names}, seconds)


def stop(sandbox, code, seconds=10):
    with sandbox.child() as child, pytest.raises(Stopped) as caught:
        child.ask("run_bare", {"code": code}, seconds)
    return caught.value


@contextmanager
def stopped_for(reason):
    with pytest.raises(Stopped) as caught:
        yield
    assert caught.value.reason == reason


def has_gone(pid):
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_a_child_has_its_files_and_keeps_its_state(sandbox):
    X = np.arange(600_000, dtype=np.int32).reshape(-1, 3)  # more than a pipe holds
    with sandbox.child(files={"a.txt": b"one", "data/b é.txt": b"two"}) as child:
        assert run(child, "kept = open('a.txt').read() + open('data/b é.txt').read()") == "done"
        assert run(child, "result = kept") == "onetwo"
        doubled = run(child, "X *= 2; result = X", X=X)
        assert doubled.dtype == np.int32 and np.array_equal(doubled, 2 * X)
        assert run(child, "input()") == "EOFError"


def test_nothing_passes_from_one_child_to_the_next(sandbox):
    draw = "import random, numpy; result = [random.random(), numpy.random.rand(), hash('theta')]"
    with sandbox.child(files={"mine.py": b""}, preload=["numpy.random", "not_installed"]) as child:
        run(child, "kept = 1; open('note', 'w').close(); open('../note', 'w').close()")
        first = run(child, draw)
    with sandbox.child() as child:
        assert run(child, "kept") == "NameError"
        assert run(child, "import os; result = os.listdir() + os.listdir('..')") == ["scratch"]
        second = run(child, draw)
    assert first[0] != second[0] and first[1] != second[1] and first[2] == second[2]


def test_output_is_in_order_capped_and_given_once(sandbox):
    with sandbox.child() as child:
        run(child, "import os, sys; print('é\\0'); print('b', file=sys.stderr); os.write(1, b'\\xff')")
        run(child, "print('no newline', end='')")
        assert child.output() == "é\0\nb\n\ufffdno newline"
        assert child.output() == ""
        for _ in range(3):  # together these pass the limit, which is for one ask
            assert run(child, "for i in range(50_000): print('progress', i, '.' * 60)") == "done"
        output = child.output()
        assert output.startswith("progress 0 ") and output.endswith("left out]\n") and len(output) < 4200
        run(child, "sys.stdout.close()")
        run(child, "print('again')")
        assert child.output() == "again\n"


IN_THREAD = "import threading, time; threading.Thread(target=exec, args=[{!r}]).start(); time.sleep(60)"
THREADS = """
import threading, time
for _ in range(10): threading.Thread(target=time.sleep, args=[9]).start()
time.sleep(5)
"""
TO_EVERY_DESCRIPTOR = """
import os, time
for descriptor in range(3, 20):
    try: os.write(descriptor, {!r})
    except OSError: pass
"""
HOSTILE = {
    "loop": ("while True: pass", "cpu"),
    "loop in C": ("sum(range(10**13))", "cpu"),
    "loop in a thread": (IN_THREAD.format("while True: pass"), "cpu"),
    "eat memory": ("hoard = [b'x' * 10**7 for _ in range(70)]; import time; time.sleep(5)", "memory"),
    "many threads": (THREADS, "memory"),
    "print for ever": ("while True: print('x' * 1000)", "output"),
    "print for ever, ignoring errors": (
        "while True:\n try: print('x' * 1000)\n except OSError: pass",
        "output",
    ),
    "large files": (
        "for i in range(5): open(str(i), 'wb').write(bytes(5 << 20))\nimport time; time.sleep(5)",
        "output",
    ),
    "many files": ("for i in range(2000): open(str(i), 'w').close()\nimport time; time.sleep(5)", "output"),
    "exit": ("import os; os._exit(0)", "crash"),
    "raise SystemExit": ("raise SystemExit", "crash"),
    "segfault": ("import faulthandler; faulthandler._sigsegv()", "crash"),
    "hang up": ("import os, time; os.closerange(3, 20); time.sleep(60)", "crash"),
    "pose as a fault": ("from grader.execute.executor import ExecutorFault; raise ExecutorFault('learner')", "crash"),
    "nonsense": (TO_EVERY_DESCRIPTOR.format(b"learner"), "garbled"),
    "pose as a greeting": (
        TO_EVERY_DESCRIPTOR.format(b"gdm1\x0a" + bytes(15) + b"\x92\x07\xa7learner") + "time.sleep(60)",
        "garbled",
    ),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_code_is_stopped_and_blamed(sandbox, name):
    code, reason = HOSTILE[name]
    stopped = stop(sandbox, code, seconds=0.1 if reason == "cpu" else 10)
    assert stopped.reason == reason
    assert "learner" not in str(stopped)


def test_a_stopped_child_is_gone_and_leaves_its_output(sandbox):
    with sandbox.child() as child:
        pid = run(child, "import os; result = os.getpid()")
        for _ in range(2):
            with stopped_for("cpu"):
                run(child, "print('last words')\nwhile True: pass", seconds=0.1)
        assert not psutil.pid_exists(pid)
        assert child.output() == "last words\n"


def test_each_ask_has_its_own_cpu_time_and_sleep_is_free(sandbox):
    work = "import time; end = time.process_time() + 0.15\nwhile time.process_time() < end: pass"
    with sandbox.child() as child:
        assert [run(child, work, seconds=0.25) for _ in range(3)] == ["done"] * 3
        assert run(child, "time.sleep(0.3)", seconds=0.05) == "done"


def test_the_module_is_given_a_time_limit_that_interrupts_its_code(sandbox):
    code = "try:\n with time_limit(0.05):\n  while True: pass\n"
    code += "except BaseException as error: result = type(error).__name__"
    with sandbox.child() as child:
        assert run(child, code) == "OutOfTime"


def test_a_reply_too_large_is_the_learners_doing(sandbox):
    with sandbox.child() as child, stopped_for("output"):
        run(child, "result = bytes(65 << 20)")


@pytest.mark.parametrize("spawn", [False, True])
def test_waiting_ends_at_the_wall_clock(open_sandbox, spawn):
    sandbox = open_sandbox(False, spawn=spawn, limits=Limits(wall_seconds=0.1))
    assert stop(sandbox, "import time; time.sleep(60)", seconds=0.05).reason == "wall"


@posix
def test_a_child_that_stops_reading_cannot_block_the_caller(open_sandbox):
    with open_sandbox(False, limits=Limits(wall_seconds=0.1)).child() as child:
        psutil.Process(run(child, "import os; result = os.getpid()")).suspend()
        with stopped_for("wall"):
            child.ask("echo", {"value": bytes(5_000_000)}, 0.05)


@posix
def test_the_kernel_limits_a_file_and_leaves_sigprof_alone(sandbox):
    timer = "import signal; signal.signal(signal.SIGPROF, lambda *_: 1 / 0)\n"
    timer += "signal.setitimer(signal.ITIMER_PROF, 0.02)\nwhile True: pass"
    with sandbox.child() as child:
        assert run(child, "open('big', 'wb').write(bytes(9 << 20))") == "OSError"
        assert run(child, timer) == "ZeroDivisionError"


@forks
def test_the_kernel_limits_memory_for_good(open_sandbox):
    with open_sandbox(True, limits=TIGHT).child() as child:
        assert run(child, "import resource; resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))") == "ValueError"
        assert run(child, "bytes(300 << 20)") == "MemoryError"
        assert run(child, "bytes(150 << 20)") == "done"


@forks
def test_files_without_a_name_count_too(sandbox, tmp_path):
    before = psutil.Process().io_counters().write_bytes
    (tmp_path / "trial").write_bytes(bytes(100_000))
    if psutil.Process().io_counters().write_bytes == before:
        pytest.skip("the kernel does not count writes to this temporary folder")
    code = "import tempfile, time; held = [tempfile.TemporaryFile() for _ in range(5)]\n"
    assert stop(sandbox, code + "for file in held: file.write(bytes(5 << 20))\ntime.sleep(5)").reason == "output"


@posix
def test_a_folder_too_deep_and_locked_is_cleared_away(open_sandbox):
    sandbox = open_sandbox(False)
    burrow = "import os\nfor _ in range(1100): os.mkdir('d'); os.chdir('d')\nos.mkdir('locked', 0)"
    try:
        with sandbox.child() as child:
            assert run(child, burrow) == "done"
    except Stopped as stopped:  # if the monitor looked in time
        assert stopped.reason == "output"
    with sandbox.child() as child:
        assert run(child, "import os; result = os.listdir() + os.listdir('..')") == ["scratch"]


@posix
def test_clearing_follows_no_link(unconfined, tmp_path):
    (tmp_path / "kept").write_text("")
    with unconfined.child() as child:
        swap = "import os; os.chdir('..'); os.rmdir('scratch'); os.symlink(target, 'scratch')"
        assert run(child, swap, target=str(tmp_path)) == "done"
    with unconfined.child(files={"new": b""}):
        assert os.listdir(tmp_path) == ["kept"]


@pytest.mark.parametrize(
    "name", ["../escape", "a/../../escape", os.path.abspath("escape")], ids=["up", "round", "root"]
)
def test_files_stay_inside_the_scratch_folder(unconfined, name):
    with pytest.raises(ValueError), unconfined.child(files={name: b""}):
        pass


@pytest.mark.parametrize("spawn", [False, True])
def test_unconfined_subprocesses_are_counted_and_ended(open_sandbox, spawn):
    start = "import subprocess, sys; loop = subprocess.Popen([sys.executable, '-c', 'while True: pass'])"
    with open_sandbox(False, spawn=spawn).child() as child:
        pid = run(child, start + "; result = loop.pid")
        with stopped_for("cpu"):
            run(child, "loop.wait()", seconds=0.1)
    assert has_gone(pid)


@pytest.mark.parametrize("spawn", [False, True])
def test_a_server_that_cannot_start_is_a_fault(spawn):
    sandbox = Sandbox("no_such_module", confined=False, spawn=spawn)
    with sandbox, pytest.raises(ExecutorFault, match="no_such_module"), sandbox.child():
        pass


@forks
def test_the_death_of_the_warm_process_is_a_fault_and_the_next_child_recovers(open_sandbox):
    sandbox = open_sandbox(True)
    with sandbox.child(preload=["wave"]) as child:
        pid, warm = run(child, "import os; result = [os.getpid(), os.getppid()]")
        psutil.Process(warm).kill()
        assert has_gone(pid)
        with pytest.raises(ExecutorFault):
            run(child, "pass")
    with sandbox.child() as child:
        assert run(child, "import sys; result = 'wave' in sys.modules") is True


@forks
def test_a_killed_caller_leaves_nothing_behind():
    program = """
import time
from grader.execute.sandbox.sandbox import Sandbox
with Sandbox("guest", confined=False) as sandbox, sandbox.child() as child:
    code = "import os; result = [os.getpid(), os.getppid(), os.getcwd()]"
    print(*child.ask("run", {"code": code}, 9), flush=True)
    child.ask("run", {"code": "import time; time.sleep(60)"}, 60)
"""
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent / "samples"), *sys.path]),
    }
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment) as caller:
        pid, warm, folder = caller.stdout.readline().strip().split(maxsplit=2)
        caller.kill()
    assert has_gone(int(pid)) and has_gone(int(warm))
    assert not os.path.exists(folder)


def found_in_memory(pid, text):
    with open(f"/proc/{pid}/maps") as maps, open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for span in (line.split()[0] for line in maps if " rw-p " in line):
            start, end = (int(address, 16) for address in span.split("-"))
            if text in os.pread(memory.fileno(), end - start, start):
                return True
    return False


@forks
def test_the_warm_process_never_holds_what_a_child_was_given(unconfined):
    secret = os.urandom(16).hex()
    with unconfined.child(files={secret: secret.encode()}) as child:
        pid, warm = run(child, "import os; print(secret); result = [os.getpid(), os.getppid()]", secret=secret)
        assert child.ask("echo", {"value": secret}, 1) == secret
        assert found_in_memory(pid, secret.encode())
    assert not found_in_memory(warm, secret.encode())


def test_a_server_loads_nothing_of_the_lesson(unconfined):
    with unconfined.child() as child:
        assert run(child, "import sys; result = [name for name in sys.modules if 'gdlab' in name]") == []


def test_importing_the_sandbox_loads_no_heavy_library():
    program = (
        "import sys; from grader.execute.sandbox.sandbox import Sandbox; print({'numpy', 'msgspec'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
