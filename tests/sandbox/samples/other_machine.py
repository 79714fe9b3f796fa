"""Try some actions in a sandbox, on a kernel that seems to lack the mechanisms named on the command line."""

import errno
import json
import os
import sys

from gdlab.errors import InputError
from grader.execute.sandbox import linux, seccomp
from grader.execute.sandbox.sandbox import Sandbox
from grader.execute.sandbox.landlock import CREATE_RULESET

PRCTL = {"x86_64": 157, "aarch64": 167}[os.uname().machine]
staff, actions, *lacking = sys.argv[1:]

program = [(seccomp.LOAD, 0, 0, seccomp.NUMBER)]
if "landlock" in lacking:
    program += [(seccomp.IF_EQUAL, 0, 1, CREATE_RULESET), seccomp.fail(errno.ENOSYS)]
if "seccomp" in lacking:
    program += [(seccomp.IF_EQUAL, 0, 3, PRCTL), (seccomp.LOAD, 0, 0, seccomp.ARGUMENTS)]
    program += [(seccomp.IF_EQUAL, 0, 1, linux.SET_SECCOMP), seccomp.fail(errno.EINVAL)]
linux.prctl(linux.SET_NO_NEW_PRIVILEGES, 1)
seccomp.install(seccomp.assemble([*program, seccomp.ALLOW]))

with Sandbox("guest", private=[staff]) as sandbox:
    results = {"level": sandbox.level}
    try:
        for name, code in json.loads(actions).items():
            with sandbox.child(files={"data/given.txt": b""}) as child:
                results[name] = child.ask("run", {"code": code, "staff": staff}, 10)
    except InputError as error:
        results["refused"] = str(error)
print(json.dumps(results))
