"""Runs on Windows Python: `host.py console|pipe COMMAND...` gives a command the input that Windows would give it.

Wine passes on Linux's terminals and pipes, and a program that only peeks at those sees nothing.
"""

import os
import signal
import subprocess
import sys
import threading


def in_a_console(command):
    import _winapi

    # Wine's console starts to take keys when a program first waits for one, as a shell would have done.
    _winapi.WaitForSingleObject(_winapi.GetStdHandle(_winapi.STD_INPUT_HANDLE), 1)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command
    return subprocess.call(command)


def behind_a_pipe(command):
    program = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0)

    def relay():
        while data := sys.stdin.buffer.raw.read(1024):
            program.stdin.write(data)
        program.stdin.close()

    threading.Thread(target=relay, daemon=True).start()
    return program.wait()


if __name__ == "__main__":
    host = in_a_console if sys.argv[1] == "console" else behind_a_pipe
    os._exit(host(sys.argv[2:]))  # an orderly exit would wait for the relay
