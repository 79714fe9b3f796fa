"""Which of a student's files is the answer. Where two could be, nothing is guessed."""

import ast
import io
import posixpath
import re
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath

from msgspec import Struct

from gdlab.errors import InputError
from gdlab.source import MAX_FILE, parse_source
from gdlab.source.magics import magic_of
from gdlab.source.outline import Outline, has_loop
from gdlab.text import one_line
from grader.classroom.intake.students import CODE, HandIn, folded, own_stem
from grader.records.result import MAX_BESIDE_BYTES, MAX_BESIDE_FILES, Status, Submission
from grader.records.wording import listed
from grader.submission.beside import LEFT_OUT, files_beside, is_environment
from grader.submission.items import MAX_ZIP_BYTES, MB, Item

# For each student.
MAX_ITEMS = 5000
MAX_DEPTH = 16
MAX_ZIP_DEPTH = 3
MAX_CODE_FILES = 300
MAX_CODE_BYTES = 2 * MAX_FILE  # a notebook's pictures count; any one file that `check` reads must fit

LOOP = re.compile(r"\s*(for|while)\b")
OTHER_ARCHIVE = re.compile(r".*\.(7z|rar|tar|tgz|tar\.\w+)", re.IGNORECASE)


class WantedAnswer(Struct, frozen=True):
    """What intake must know of an exercise."""

    file: str
    functions: frozenset[str]
    variables: frozenset[str] = frozenset()
    starter: bytes = b""
    script: bool = False  # its names are the student's own, so any file with a loop could be it


class FoundAnswer(Struct, frozen=True):
    status: Status  # "graded" if there is a submission to grade
    notes: list[str] = []
    path: str = ""
    submission: Submission | None = None


class Candidate(Struct, frozen=True):
    path: str
    named: bool  # after the exercise
    tasks: int  # how many of the wanted functions and variables it defines
    imports: frozenset[str]
    written: int = 0  # how many of those tasks are more than a TODO


def find_answer(hand_in: HandIn, wanted: WantedAnswer, chosen: str | None = None) -> FoundAnswer:
    """`chosen` is the file that staff have picked, if they have."""
    contents = Contents()
    try:
        for name, item in hand_in.items:
            contents.add(name, item)
        code = read_code(contents)
    except InputError as error:
        return FoundAnswer("unjudged", [one_line(error)])
    files, notes = contents.files, contents.notes

    if chosen is not None:
        paths = [chosen] if chosen in code else [path for path in code if folded(path) == folded(chosen)]
        if len(paths) != 1:
            return FoundAnswer("ambiguous", [*notes, f"Staff chose {chosen}, but the code is: {listed(list(code))}."])
    else:
        paths = plausible(code, wanted)
        has_work = any(essence(code[path]) != essence(wanted.starter) for path in paths)
        if contents.has_unread and not has_work:
            return FoundAnswer("unjudged", [*notes, "The answer may be in what was not read, so a person must look."])
    if not paths:
        found = f"The submission holds {listed(list(files))}." if files else "The submission holds no files."
        return FoundAnswer("missing", [*notes, f"Found no {wanted.file}, nor other code for its tasks. {found}"])
    if len(paths) > 1:
        return FoundAnswer("ambiguous", [*notes, f"More than one file could be the answer: {listed(paths)}."])

    answer = PurePosixPath(paths[0])
    namesakes = [path for path in code if PurePosixPath(path).name == answer.name]
    if len(code) > 1 and (answer.name != wanted.file or len(namesakes) > 1):
        notes.append(f"Of {listed(list(code))}, the file graded is {answer}.")
    beside = read_beside(answer, code[paths[0]], contents)
    submission = Submission(hand_in.student.id, answer.name, {**beside, answer.name: code[paths[0]]})
    return FoundAnswer("graded", notes, paths[0], submission)


class Contents:
    """A student's files by path, zips included. None of them has been read yet."""

    def __init__(self) -> None:
        self.files: dict[str, Item] = {}
        self.zips: dict[str, Item] = {}  # their contents are among the files
        self.notes: list[str] = []
        self.has_unread = False  # whether something that could hold the answer was not looked into
        self._items = 0
        self._zip_bytes = 0

    def add(self, path: str, item: Item, zips: int = 0) -> None:
        self._items += 1
        self._zip_bytes += item.size if item.is_zip and not item.path else 0
        if self._items > MAX_ITEMS or self._zip_bytes > MAX_ZIP_BYTES:
            raise too_much(f"{MAX_ITEMS:,} files, or {MAX_ZIP_BYTES // MB} MB of zips inside zips")
        if path.count("/") > MAX_DEPTH or zips + item.is_zip > MAX_ZIP_DEPTH:
            self.note_unread(f"{path} is nested too deeply to be read.")
        elif item.has_children:
            if item.is_zip and path:
                self.zips[path] = item
            for child in self._children(item):
                self.add(f"{path}/{child.name}".lstrip("/"), child, zips + item.is_zip)
        elif item.read:
            while path in self.files:  # ada.zip and ada/ may both hold it, and so may one zip twice
                path = f"again/{path}"
            self.files[path] = item
            if OTHER_ARCHIVE.fullmatch(item.name):
                self.note_unread(f"{path} was not opened: of archives, gdlab reads only zips.")
        else:
            self.note_unread(f"{path or item.name} is a link or a special file, so it was not read.")

    def note_unread(self, note: str) -> None:
        self.notes.append(note)
        self.has_unread = True

    def _children(self, item: Item) -> list[Item]:
        try:
            children = item.children()
        except InputError as error:
            self.notes.append(one_line(error))
            self.has_unread |= not is_broken_zip(item)
            return []
        return [] if is_environment(child.name for child in children) else children


def is_broken_zip(item: Item) -> bool:
    """Cut short, or no zip at all: nobody else could open it either."""
    assert item.read
    with suppress(InputError):
        return item.size <= MAX_ZIP_BYTES and not zipfile.is_zipfile(io.BytesIO(item.read()))
    return False


def read_code(contents: Contents) -> dict[str, bytes]:
    items = {path: item for path, item in contents.files.items() if CODE.fullmatch(item.name)}
    if len(items) > MAX_CODE_FILES or sum(item.size for item in items.values()) > MAX_CODE_BYTES:
        raise too_much(f"{MAX_CODE_FILES} scripts and notebooks, or {MAX_CODE_BYTES // 10**6} MB of them")
    code = {}
    for path, item in items.items():
        assert item.read
        data = item.read()
        if essence(data):
            code[path] = data
        elif item.name != "__init__.py":
            contents.notes.append(f"{path} is empty.")
    return code


def essence(data: bytes) -> bytes:
    """What is left to compare when two files were saved by different editors."""
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").strip()


def plausible(code: dict[str, bytes], wanted: WantedAnswer) -> list[str]:
    """The files with the best claim to be the answer. Copies of one file count once."""
    stem = PurePosixPath(wanted.file).stem.casefold()
    by_content: dict[bytes, str] = {}
    for path in sorted(code, key=lambda path: (stem not in stem_of(path), depth(path), len(path), path)):
        by_content.setdefault(essence(code[path]), path)
    paths = sorted(by_content.values())
    if len(paths) <= 1:  # whatever it is called, and however broken
        return paths

    stems = set(map(stem_of, paths))
    candidates = [inspect(path, code[path], stem, wanted, stems) for path in paths]
    exact = [each for each in candidates if stem_of(each.path) == stem]
    imported = {name for each in candidates if each.tasks or each in exact for name in each.imports}
    helpers = [each for each in candidates if stem_of(each.path) in imported and each not in exact]
    candidates = [each for each in candidates if each not in helpers] or candidates
    worked = [each for each in candidates if essence(code[each.path]) != essence(wanted.starter)]
    named = [each for each in worked if each.named and (each.written or uses(each, helpers))]
    named = without_deeper_copies(named, wanted)
    mostly_done = [each for each in worked if each.written > len(wanted.functions | wanted.variables) / 2]
    # The right name does not settle it if another file has more of the work.
    fuller = [each for each in mostly_done if all(each.written > n.written and not uses(n, helpers) for n in named)]
    # The starter, handed back as it was, is the answer only if nothing else could be.
    ranks = (
        named + [each for each in fuller if each not in named],
        [each for each in worked if each.written],
        without_deeper_copies([each for each in exact if each in worked], wanted),
        exact,
        [each for each in candidates if each.tasks],
        candidates,
    )
    return [each.path for each in next(filter(None, ranks), [])]


def without_deeper_copies(candidates: list[Candidate], wanted: WantedAnswer) -> list[Candidate]:
    """The exact name outranks deeper files, as in old/, unless they have more of the work."""

    def outranks(one: Candidate, other: Candidate) -> bool:
        name, other_name = (PurePosixPath(each.path).name.casefold() for each in (one, other))
        is_exact = name == wanted.file.casefold() or (name == other_name and stem_of(name) == stem_of(wanted.file))
        return is_exact and depth(one.path) < depth(other.path) and one.written >= other.written

    return [each for each in candidates if not any(outranks(rival, each) for rival in candidates)]


def depth(path: str) -> int:
    """A zip is no folder that the student chose, and neither is the mark of a name that came twice."""
    return sum(not (name == "again" or name.lower().endswith(".zip")) for name in path.split("/")[:-1])


def uses(candidate: Candidate, helpers: list[Candidate]) -> bool:
    return any(helper.tasks and stem_of(helper.path) in candidate.imports for helper in helpers)


def inspect(path: str, data: bytes, stem: str, wanted: WantedAnswer, stems: set[str]) -> Candidate:
    named = stem in PurePosixPath(path).name.casefold()
    try:
        source = parse_source(PurePosixPath(path).name, data)
    except InputError:  # a damaged notebook under the right name may well be the answer
        return Candidate(path, named, int(stem_of(path) == stem), frozenset(), int(stem_of(path) == stem))
    names = {*source.not_code, *(problem.defines for problem in source.problems)}
    imports: set[str] = set()
    for node in source.tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            assigned = {each.id for each in ast.walk(node.targets[0]) if isinstance(each, ast.Name)}
            names |= assigned if isinstance(node.value, ast.Lambda) else assigned & wanted.variables
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules = [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
            imports.update(module.rpartition(".")[2].casefold() for module in modules)
        elif (magic := magic_of(node)) and magic.name in ("run", "load"):
            imports.add(stem_of(magic.path.replace("\\", "/")) or magic.path.casefold())
    imports.discard(stem_of(path))
    if wanted.script:  # the loop may be in a module of theirs
        has_broken_loop = bool(source.problems) and any(map(LOOP.match, source.lines))
        is_past_the_todos = named and len(source.tree.body) > 1 and "TODO" not in "".join(source.lines)
        has_work = int(has_loop(source.tree) or has_broken_loop or bool(imports & stems) or is_past_the_todos)
        return Candidate(path, named, has_work, frozenset(imports), has_work)
    tasks = (wanted.functions | wanted.variables) & names
    outline = Outline(source.tree)
    written = sum(not outline.is_stub(name) for name in tasks)
    return Candidate(path, named, len(tasks), frozenset(imports), written)


def stem_of(path: str) -> str:
    found = CODE.fullmatch(PurePosixPath(path).name)
    return own_stem(found["stem"]) if found else ""


def read_beside(answer: PurePosixPath, code: bytes, contents: Contents) -> dict[str, bytes]:
    offered = {
        posixpath.relpath(f"/{path}", f"/{answer.parent}"): item
        for path, item in {**contents.zips, **contents.files}.items()
        if PurePosixPath(path) not in answer.parents
    }
    beside = files_beside(answer.name, code, offered)
    if left_out := [path for path, content in beside.items() if content == LEFT_OUT]:
        limit = f"{MAX_BESIDE_BYTES // MB} MB in {MAX_BESIDE_FILES} files"
        contents.notes.append(f"The code ran without {listed(left_out)}: unreadable, or past the limit of {limit}.")
    return beside


def too_much(limit: str) -> InputError:
    return InputError(f"The submission holds more than {limit}.", "Hand in only the answer and what it uses.")
