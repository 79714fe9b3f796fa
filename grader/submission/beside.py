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
    others = dict(offered)
    others.pop(answer, None)
    if not others:  # most hand-ins are one file, and need not be parsed here
        return {}

    def modules_then_smallest(path: str) -> tuple[bool, int, str]:
        is_data = not path.endswith(".py")
        return is_data, others[path].size, path

    other_files = OtherFiles(others)
    mentions = Mentions()
    mentions.read_code(answer, code)
    chosen: dict[str, bytes] = {}
    bytes_left = MAX_BESIDE_BYTES
    while True:
        new_paths = other_files.mentioned(mentions) - chosen.keys()
        if not new_paths:
            return without_zips_as_folders(chosen)
        for path in sorted(new_paths, key=modules_then_smallest):
            item = others[path]
            if item.size <= bytes_left and len(chosen) < MAX_BESIDE_FILES:
                content = content_of(item)
                bytes_left -= len(content)
            else:
                content = LEFT_OUT
            chosen[path] = content
            mentions.read(path, content)


def is_environment(names: Iterable[str]) -> bool:
    """Whether a folder with these in it is a virtual environment, which holds nothing of the learner's."""
    return any(name in ("pyvenv.cfg", "conda-meta") for name in names)


def content_of(item: Item) -> bytes:
    """A file's bytes, or LEFT_OUT if it cannot be read."""
    assert item.read
    try:
        return item.read()
    except (InputError, OSError):
        return LEFT_OUT


def without_zips_as_folders(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files, less those inside a zip that is itself among them.

    data.zip cannot be both a file and the folder of data.zip/houses.csv. Code that names it opens it itself.
    """
    kept = {}
    for path, content in files.items():
        folders = PurePosixPath(path).parents
        if not any(str(folder) in files for folder in folders):
            kept[path] = content
    return kept


class OtherFiles:
    """The files that could go with an answer, to be looked up by what its code mentions."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = list(paths)
        self.by_name: dict[str, list[str]] = defaultdict(list)
        for path in self.paths:
            for spelling in {path, original_path(path)}:
                name = folded_parts(spelling)[-1]
                self.by_name[name].append(path)

    def mentioned(self, mentions: Mentions) -> set[str]:
        """The paths that the code mentions: by name, by an import, or among all the data of a kind."""
        paths: set[str] = set()
        for name in mentions.names & self.by_name.keys():
            paths.update(self._files_called(name, mentions))
        for module in mentions.modules:
            paths.update(self._files_of_module(module, mentions))
        for path in self.paths:
            if is_data_asked_for(path, mentions):
                paths.add(path)
        return paths

    def _files_called(self, name: str, mentions: Mentions) -> list[str]:
        """All the files of this name, unless the code gives the very path of one. We do not guess which is meant."""
        paths = self.by_name[name]
        if mentions.paths.isdisjoint(paths):
            return paths
        return [path for path in paths if in_named_folders(path, mentions)]

    def _files_of_module(self, module: str, mentions: Mentions) -> list[str]:
        """The files that an import could mean. `module` is a path, such as "tools/scale.py"."""
        name = folded_parts(module)[-1]
        paths = []
        for path in self.by_name.get(name, []):
            if f"/{original_path(path)}".endswith(f"/{module}"):
                paths.append(path)

        package = module.split("/")[0].removesuffix(".py")
        if package in sys.stdlib_module_names or module in paths:
            below = [path for path in paths if not path.startswith("../")]
            return [path for path in below if in_named_folders(path, mentions)]
        if paths or "/" in module:
            return paths
        return self._misspelt_as(package)

    def _misspelt_as(self, imported: str) -> list[str]:
        """The modules beside the answer whose name the import misspells. They go too, as the evidence that it does."""
        paths = []
        for path in self.paths:
            is_module_beside = path.endswith(".py") and "/" not in path
            if is_module_beside and is_misspelling(imported, path.removesuffix(".py")):
                paths.append(path)
        return paths


def is_data_asked_for(path: str, mentions: Mentions) -> bool:
    """Whether this is a data file nearby, and the code lists files or builds names with its ending."""
    if not DATA.fullmatch(path):
        return False
    if path.startswith("../") and not in_named_folders(path, mentions):
        return False
    ending = PurePosixPath(path).suffix.lower()
    return mentions.lists_files or ending in mentions.endings


def in_named_folders(path: str, mentions: Mentions) -> bool:
    """Whether the code names each folder on the way to this file."""
    if path in mentions.modules:
        return True
    folders = folded_parts(path)[:-1]
    return mentions.names.issuperset(folders)


def original_path(path: str) -> str:
    """A path without the number that Canvas and browsers add to a name that they have seen before.

    >>> original_path("lib/helpers-1.py"), original_path("houses (2).csv")
    ('lib/helpers.py', 'houses.csv')
    """
    folder, slash, name = path.rpartition("/")
    stem, dot, ending = name.rpartition(".")
    original_stem = COPY_MARK.sub("", stem) or stem
    return folder + slash + original_stem + dot + ending
