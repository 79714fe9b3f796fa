"""Which of a learner's other files go with the answer. `check` and `grade` both ask here.

A file goes if the code mentions it. Paths are relative to the answer's folder, and may start with `../`.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from gdlab.errors import InputError
from grader.records.result import MAX_BESIDE_BYTES, MAX_BESIDE_FILES
from grader.submission.items import Item
from grader.submission.mentions import Mentions, is_misspelling
from grader.submission.paths import COPY_MARK, folded_parts

# The content of a file that is past a limit or cannot be read. Code that needs one is not judged.
LEFT_OUT = b"<gdlab left this file out>"

DATA = re.compile(r".*\.(csv|tsv|txt|json|ya?ml|npy|npz|xlsx?|data?|mat|pkl|parquet)", re.IGNORECASE)


def files_beside(answer: str, code: bytes, offered: Mapping[str, Item]) -> dict[str, bytes]:
    """Those of the offered files that the answer mentions, or that a file which it mentions does."""
    waiting = Offer({path: item for path, item in offered.items() if path != answer})
    chosen: dict[str, bytes] = {}
    if not waiting.items:  # most hand-ins are one file, and need not be parsed here
        return chosen
    mentions = Mentions()
    mentions.read_code(answer, code)
    room = MAX_BESIDE_BYTES
    while new := waiting.mentioned(mentions) - chosen.keys():
        for path in sorted(new, key=lambda path: (not path.endswith(".py"), offered[path].size, path)):
            fits = offered[path].size <= room and len(chosen) < MAX_BESIDE_FILES
            chosen[path] = content_of(offered[path]) if fits else LEFT_OUT
            room -= len(chosen[path]) if fits else 0
            mentions.read(path, chosen[path])
    return without_zips_as_folders(chosen)


def is_environment(names: Iterable[str]) -> bool:
    """Whether a folder with these in it is a virtual environment, which holds nothing of the learner's."""
    return any(name in ("pyvenv.cfg", "conda-meta") for name in names)


def content_of(item: Item) -> bytes:
    assert item.read
    try:
        return item.read()
    except (InputError, OSError):
        return LEFT_OUT


def without_zips_as_folders(files: dict[str, bytes]) -> dict[str, bytes]:
    """data.zip cannot be both a file and the folder of data.zip/houses.csv. Code that names it opens it itself."""
    return {
        path: content
        for path, content in files.items()
        if not any(str(folder) in files for folder in PurePosixPath(path).parents)
    }


class Offer:
    def __init__(self, items: dict[str, Item]) -> None:
        self.items = items
        self.by_name: dict[str, list[str]] = defaultdict(list)
        for path in items:
            for spelling in {path, original_path(path)}:
                self.by_name[folded_parts(spelling)[-1]].append(path)

    def mentioned(self, mentions: Mentions) -> set[str]:
        found: set[str] = set()
        for name in mentions.names & self.by_name.keys():
            found.update(self._data_called(name, mentions))
        for module in mentions.modules:
            found.update(self._modules_at(module, mentions))
        for path in filter(DATA.fullmatch, self.items):
            is_near = not path.startswith("../") or in_named_folders(path, mentions)
            if is_near and (mentions.lists_files or PurePosixPath(path).suffix.lower() in mentions.endings):
                found.add(path)
        return found

    def _data_called(self, name: str, mentions: Mentions) -> Iterable[str]:
        """Unless the code gives the very path of one, all of that name go: which is meant is not ours to guess."""
        paths = self.by_name[name]
        if not mentions.paths.isdisjoint(paths):
            return [path for path in paths if in_named_folders(path, mentions)]
        return paths

    def _modules_at(self, module: str, mentions: Mentions) -> Iterable[str]:
        same_name = self.by_name.get(folded_parts(module)[-1], [])
        paths = [path for path in same_name if f"/{original_path(path)}".endswith(f"/{module}")]
        is_standard = module.split("/")[0].removesuffix(".py") in sys.stdlib_module_names
        if is_standard or module in paths:
            return [path for path in paths if in_named_folders(path, mentions) and not path.startswith("../")]
        if paths or "/" in module:
            return paths
        # A module that the import misspells goes too, as the evidence that it does.
        near = [path for path in self.items if path.endswith(".py") and "/" not in path]
        return [path for path in near if is_misspelling(module.removesuffix(".py"), path.removesuffix(".py"))]


def in_named_folders(path: str, mentions: Mentions) -> bool:
    """Whether the code names each folder on the way to this file."""
    is_a_package_file = path in mentions.modules
    return is_a_package_file or mentions.names.issuperset(folded_parts(path)[:-1])


def original_path(path: str) -> str:
    """Canvas and browsers add a number to a name that they have seen before.

    >>> original_path("lib/helpers-1.py"), original_path("houses (2).csv")
    ('lib/helpers.py', 'houses.csv')
    """
    folder, slash, name = path.rpartition("/")
    stem, dot, ending = name.rpartition(".")
    return folder + slash + (COPY_MARK.sub("", stem) or stem) + dot + ending
