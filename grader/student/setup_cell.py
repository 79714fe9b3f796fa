"""A notebook's first cell of code, which installs gdlab where it is missing, as on Colab."""

import json
import re
from importlib import metadata
from typing import Any
from urllib.parse import urlsplit

from grader.exercise.load import KEY_FILE, SPEC_FILE

# A name that nobody owns on a package index could become anybody's, so this never installs "gdlab" by name.
SETUP = """\
# @title Run this cell first, to set gdlab up
# On Colab it installs gdlab. Where gdlab is installed, it only imports check and hint.
import importlib.util
import sys
from glob import glob


def set_up_gdlab(needed={needed}, url={url}):
    advice = {advice}
    wheel = "gdlab-*-any.whl"
    install = importlib.util.find_spec("gdlab") is None
    if install and not url and not glob("../" + wheel):
        needed += (wheel,)
    missing = [name for name in needed if not glob(name)]
    if missing and "google.colab" in sys.modules:
        from google.colab import files

        print(f"Upload {{', '.join(missing)}}. {{advice}}")
        files.upload()
        missing = [name for name in needed if not glob(name)]
    if missing and "IPython" in sys.modules:
        raise RuntimeError(f"Put {{', '.join(missing)}} beside this notebook, and run this cell again. {{advice}}")
    if install:
        source = [*glob(wheel), *glob("../" + wheel), url][0]
        %pip install --quiet "{{source}}"
        importlib.invalidate_caches()


set_up_gdlab()
from grader.student import check, hint"""

FROM_COURSE = "On a computer that has gdlab, `gdlab start DIR --colab` writes the wheel into DIR."
FROM_BUNDLE = "All of them are in the folder that your instructor gave you."


def setup_code(files_beside: list[str], in_course: bool) -> str:
    """The cell's code. It asks for the files that the notebook uses and, in a bundle, for those that check it."""
    if in_course:
        needed = tuple(files_beside)
        url = git_source()
        advice = FROM_COURSE
    else:
        needed = (SPEC_FILE, KEY_FILE, *files_beside)
        url = ""
        advice = FROM_BUNDLE
    return SETUP.format(
        needed=repr(needed).replace("'", '"'),
        url=json.dumps(url),
        advice=json.dumps(advice),
    )


def git_source() -> str:
    """Where pip can fetch the very gdlab that is running, if that came from git."""
    try:
        installed = metadata.distribution("gdlab")
        origin = installed.read_text("direct_url.json") or "{}"
        return public_git_url(json.loads(origin))
    except (metadata.PackageNotFoundError, ValueError):
        return ""


def public_git_url(origin: dict[str, Any]) -> str:
    """The https URL in pip's record of an installation, or "". Notebooks get shared, so a name or token stays out.

    >>> public_git_url({"url": "https://me:token@example.org/gdlab", "vcs_info": {"vcs": "git", "commit_id": "1f"}})
    'git+https://example.org/gdlab@1f'
    """
    parts = urlsplit(origin.get("url", ""))
    vcs = origin.get("vcs_info", {})
    if vcs.get("vcs") != "git" or parts.scheme != "https":
        return ""
    host = parts.netloc.rpartition("@")[2]
    url = f"git+https://{host}{parts.path}@{vcs.get('commit_id')}"
    if "subdirectory" in origin:
        url += f"#subdirectory={origin['subdirectory']}"
    is_safe_in_a_shell = re.fullmatch(r"[\w+:/.@~%#=-]+", url)
    return url if is_safe_in_a_shell else ""
