"""The program that the tests run inside the sandbox."""

namespace = {}


def use_time_limit(limit):
    namespace["time_limit"] = limit


def echo(value):
    return value


def run(code, **names):
    """Run code as a learner's would be run. Return what it names `result`, or the error that it raised."""
    namespace.update(names, result="done")
    try:
        exec(code, namespace)
    except Exception as error:
        return type(error).__name__
    return namespace["result"]


def run_bare(code):
    exec(code, namespace)
