"""An executor that runs a learner's code in another process, within limits, and gets plain data back.

    the caller's side                           the server's side (a fresh interpreter)
    sandbox.py   Sandbox: hands out children    server.py    warm up, fork, answer
    launch.py    start and end processes        confine.py   give up rights
    child.py     ask, and blame                 landlock.py, seccomp.py, syscalls.py, linux.py, seatbelt.py
    monitor.py   measure a running child
    places.py    what a child may read          both sides: protocol.py, orphans.py
    probe.py     see that confinement holds

The server imports this package too, and should load nothing of the caller's side. So nothing is imported here.
docs/confinement.md says what is promised.
"""
