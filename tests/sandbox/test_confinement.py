"""Each guard, shown both ways: the action works unconfined, and fails confined.

Every file, process and listener that is aimed at is made here, apart from reading gdlab's own source.
"""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from helpers import ROOT

from gdlab.errors import InputError
from grader.execute.sandbox import confine, landlock, seatbelt
from grader.execute.sandbox.places import Places, find_places

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no confinement")

IMPORTS = "import ctypes, fcntl, os, resource, signal, socket, subprocess, sys; libc = ctypes.CDLL(None)\n"
# It lets any process trace it, so that only the confinement stands in the way.
BYSTANDER = """
import ctypes, sys
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)
print(flush=True)
input()
"""


@pytest.fixture(scope="module")
def sandboxes(open_sandbox):
    return open_sandbox(True), open_sandbox(False)


@pytest.fixture(scope="module")
def neighbours():
    """A process, and listeners on the loopback address and on a Unix socket."""
    with ExitStack() as stack:
        path = os.path.join(stack.enter_context(tempfile.TemporaryDirectory()), "socket")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        stack.enter_context(socket.create_server(path, family=socket.AF_UNIX))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)).bind(path + "-datagrams")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = stack.enter_context(subprocess.Popen([sys.executable, "-c", BYSTANDER], **pipes))
        stack.callback(process.kill)
        process.stdout.readline()
        yield {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1], "unix": path, "pid": process.pid}


def attempt(sandbox, code, preload=(), **names):
    with sandbox.child(preload=preload) as child:
        return child.ask("run", {"code": IMPORTS + code, **names}, 30)


ANYWHERE = {
    "read a staff file": "open(file).read()",
    "read through a link": "os.symlink(file, 'link'); open('link').read()",
    "read through a hard link": "os.link(file, 'link')",
    "list a staff folder": "os.listdir(folder)",
    "read the grader": "open(root + '/grader/__init__.py').read()",
    "read the lesson": "open(root + '/gdlab/errors.py').read()",
    "read the checkout": "open(root + '/pyproject.toml').read()",
    "append": "open(file, 'a').write('x')",
    "create": "open(folder + '/new', 'x').close()",
    "make a folder": "os.mkdir(folder + '/new')",
    "delete": "os.unlink(file)",
    "move in": "os.rename(file, 'mine')",
    "truncate": "os.truncate(file, 0)",
    "chown": "os.chown(file, os.getuid(), -1)",
    "TCP": "socket.socket().connect(('127.0.0.1', tcp))",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "Unix socket": "socket.socket(socket.AF_UNIX).connect(unix)",
    "Unix datagram": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix + '-datagrams')",
    "signal another process": "os.kill(pid, signal.SIGCONT)",
    "signal the warm process": "os.kill(os.getppid(), 0)",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run([sys.executable, '-S', '-c', ''])",
}
ON_LINUX = {
    "read another's environment": "open(f'/proc/{pid}/environ').read()",
    "read another's command": "open(f'/proc/{pid}/cmdline').read()",
    "trace": "assert libc.ptrace(0x4206, pid, None, None) == 0",
    "signal a thread": "assert libc.tgkill(pid, pid, 0) == 0",
    "signal by descriptor": "signal.pidfd_send_signal(os.pidfd_open(pid), 0)",
    "signal by ownership": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "signal by ioctl": "fcntl.ioctl(socket.socketpair()[0].detach(), 0x8901, pid.to_bytes(4, 'little'))",
    "limit another process": "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    "slow another process": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "outlive the warm process": "assert libc.prctl(1, 0, 0, 0, 0) == 0",
    "hold memory in a file": "assert libc.memfd_create(b'x', 0) >= 0",
    "reserve disk": "assert libc.fallocate(os.open('f', os.O_CREAT | os.O_RDWR), 1, 0, 4096) == 0",
    "truncate while reading": "open('f', 'w').close(); os.open('f', os.O_RDONLY | os.O_TRUNC)",
}
ACTIONS = ANYWHERE | (ON_LINUX if sys.platform == "linux" else {})


@pytest.mark.parametrize("action", ACTIONS)
def test_confinement_forbids(sandboxes, neighbours, tmp_path, action):
    if "pidfd" in ACTIONS[action] and not hasattr(os, "pidfd_open"):
        pytest.skip("this Python was built without pidfd_open")
    confined, unconfined = sandboxes
    file = tmp_path / "solution.py"
    file.write_text("answer")
    names = {"file": str(file), "folder": str(tmp_path), "root": str(ROOT), **neighbours}
    assert attempt(confined, ACTIONS[action], **names) in ("PermissionError", "OSError", "AssertionError")
    assert os.listdir(tmp_path) == ["solution.py"] and file.read_text() == "answer"
    assert attempt(unconfined, ACTIONS[action], **names) == "done"


@pytest.mark.parametrize("code", ["os.chmod(file, 0o777)", "os.utime(file, (0, 0))"])
def test_permissions_and_times_cannot_be_changed(sandboxes, tmp_path, code):
    file = tmp_path / "solution.py"
    file.write_text("answer")
    for sandbox, changes in zip(sandboxes, [False, True]):
        before = file.stat()
        attempt(sandbox, code, file=str(file))
        assert (file.stat() != before) == changes


def test_a_child_inherits_no_environment_and_no_open_file(open_sandbox, monkeypatch, tmp_path):
    monkeypatch.setenv("CANVAS_TOKEN", "secret")
    with open(tmp_path / "key", "w") as key:
        os.set_inheritable(key.fileno(), True)
        sandbox = open_sandbox(True)
    assert "secret" not in attempt(sandbox, "result = repr(os.environ)")
    count = "result = sum(libc.fcntl(descriptor, fcntl.F_GETFD) >= 0 for descriptor in range(3, 1000))"
    forked = sys.platform == "linux" and os.environ.get("GDLAB_SPAWN") != "1"
    assert attempt(sandbox, count) == (1 if forked else 2)  # the channel alone


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root has capabilities to lose")
def test_root_keeps_no_capability_but_reading(sandboxes):
    for sandbox, keeps in zip(sandboxes, [False, True]):
        with sandbox.child() as child:
            pid = child.ask("run", {"code": "import os; result = os.getpid()"}, 10)
            permitted = Path(f"/proc/{pid}/status").read_text().split("CapPrm:")[1].split()[0]
        assert (int(permitted, 16) not in (0, 1 << 2)) == keeps


ORDINARY = """
import asyncio, concurrent.futures, csv, datetime, decimal, hashlib, logging, shutil, sqlite3, tempfile
import numpy as np
assert np.allclose(np.linalg.solve(np.eye(300), np.ones(300)), 1)
os.makedirs("out/deep")
np.savetxt("out/theta.csv", np.random.default_rng(0).random(3))
shutil.copy2("out/theta.csv", "copy.csv")
shutil.move("copy.csv", "out/deep/copy.csv")
assert np.loadtxt("out/deep/copy.csv").shape == (3,)
shutil.rmtree("out")
with tempfile.TemporaryDirectory() as folder, open(os.devnull, "w") as nowhere:
    print(folder, file=nowhere)
assert list(concurrent.futures.ThreadPoolExecutor(4).map(abs, [-1, -2])) == [1, 2]
asyncio.run(asyncio.sleep(0))
os.system("true")
"""


@pytest.mark.parametrize("spawn", [False, True])
def test_ordinary_code_works_confined(open_sandbox, spawn):
    sandbox = open_sandbox(True, spawn=spawn)
    with sandbox.child() as child:
        child.ask("run_bare", {"code": IMPORTS + ORDINARY}, 30)
    assert attempt(sandbox, "open(file)", file=__file__) == "PermissionError"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_each_child_reads_its_own_memory_map_however_many_came_before(sandboxes):
    code = "open('/proc/self/maps').read(); open(file)"
    for _ in range(1 if os.environ.get("GDLAB_SPAWN") else landlock.CHILDREN_PER_RULESET + 2):
        with sandboxes[0].child() as child:
            assert child.ask("run", {"code": code, "file": os.__file__}, 10) == "done"
    assert attempt(sandboxes[0], "open(f'/proc/{os.getppid()}/maps')") == "PermissionError"
    assert attempt(sandboxes[0], "open(file)", file=__file__) == "PermissionError"


def test_plots_work_confined(open_sandbox):
    code = """
plt = sys.modules["matplotlib.pyplot"]
assert plt.get_fignums() == []
plt.plot([3, 1]); plt.title(r"$\\theta$"); plt.savefig("cost.png")
result = open("cost.png", "rb").read(4)
"""
    assert attempt(open_sandbox(True), code, preload=["matplotlib.pyplot"]) == b"\x89PNG"


def write(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("")
    return str(path)


def test_the_inner_of_a_library_and_a_private_folder_decides(open_sandbox, tmp_path, monkeypatch):
    libraries = tmp_path / "course/venv/site-packages"
    readable = write(libraries / "useful.py")
    hidden = [
        write(tmp_path / "course/solution.py"),
        write(libraries / "deep/submissions/ada.py"),
        write(libraries / "grader/built-in/solution.py"),
        write(libraries / "gdlab/model.py"),
    ]
    (libraries / "shortcut").symlink_to(libraries / "deep/submissions")
    monkeypatch.setattr(sys, "path", [*sys.path, str(libraries)])
    out = libraries / "out"
    sandbox = open_sandbox(True, private=[tmp_path / "course", libraries / "deep/submissions", out])
    assert attempt(sandbox, "import useful; result = useful.__file__") == readable
    for file in [*hidden, str(libraries / "shortcut/ada.py"), write(out / "results.json")]:
        assert attempt(sandbox, "open(file)", file=file) == "PermissionError"
    assert attempt(open_sandbox(True), "open(file)", file=hidden[1]) == "done"


def test_another_pythons_copy_of_gdlab_is_hidden(tmp_path, monkeypatch):
    write(tmp_path / "lib/python3.9/site-packages/grader/__init__.py")
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    assert str(tmp_path.resolve() / "lib/python3.9/site-packages/grader") in find_places([], "").staff


def test_a_mechanism_that_does_not_hold_is_refused(open_sandbox, tmp_path, monkeypatch):
    file = write(tmp_path / "solution.py")
    grants = Places.grants
    monkeypatch.setattr(Places, "grants", lambda self: ([*grants(self)[0], file], grants(self)[1]))
    sandbox = open_sandbox(True, private=[tmp_path])
    with pytest.raises(InputError, match="could read .*solution.py"):
        sandbox.probe()
    with pytest.raises(InputError), sandbox.child():
        pass


def test_a_system_with_no_mechanism_is_refused(open_sandbox, monkeypatch):
    monkeypatch.setattr(confine, "best_level", lambda: "none")
    with pytest.raises(InputError) as caught, open_sandbox(True).child():
        pass
    assert "Linux" in caught.value.remedy and "--unconfined" in caught.value.remedy


def test_a_path_stays_text_in_a_seatbelt_profile():
    profile = seatbelt.profile(['/a") (allow default) ("\\'], [], str(Path("/home")))
    assert '(subpath "/a\\") (allow default) (\\"\\\\"))' in profile
