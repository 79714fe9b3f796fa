"""Which of a student's code files fit the exercise best. docs/grading.md gives the rules in words."""

from grader.classroom.intake.candidates import CandidateFile, read_candidate
from grader.classroom.intake.files import REPEAT_FOLDER, comparable
from grader.classroom.intake.names import code_stem, file_name
from grader.classroom.intake.wanted import WantedAnswer


def likeliest_paths(code: dict[str, bytes], wanted: WantedAnswer) -> list[str]:
    """The files with the best claim to be the answer. Several, if their claims are equal."""
    paths = without_copies(code, wanted)
    if len(paths) <= 1:  # whatever it is called, and however broken
        return paths
    own_modules = {code_stem(path) for path in paths}
    files = [read_candidate(path, code[path], wanted, own_modules) for path in paths]
    for rank in ranks_of(files, wanted):
        if rank:
            return [file.path for file in rank]
    return []


def without_copies(code: dict[str, bytes], wanted: WantedAnswer) -> list[str]:
    """One path for each different content: the one that is best named, and nearest the top."""

    def preference(path: str) -> tuple[bool, int, int, str]:
        has_other_name = wanted.stem not in code_stem(path)
        return has_other_name, depth(path), len(path), path

    path_by_content: dict[bytes, str] = {}
    for path in sorted(code, key=preference):
        content = comparable(code[path])
        path_by_content.setdefault(content, path)
    return sorted(path_by_content.values())


def ranks_of(files: list[CandidateFile], wanted: WantedAnswer) -> list[list[CandidateFile]]:
    """The files that meet each rule, from the strongest rule to the weakest."""
    helpers = helper_modules(files)
    main_files = [file for file in files if file not in helpers] or files
    edited = [file for file in main_files if not file.is_starter]
    with_work = [file for file in edited if file.written_tasks]
    edited_with_stem = [file for file in edited if file.has_wanted_stem]
    # The starter, handed back as it was, is the answer only if nothing else could be.
    return [
        named_or_fuller(edited, helpers, wanted),
        with_work,
        without_deeper_versions(edited_with_stem, wanted),
        [file for file in files if file.has_wanted_stem],
        [file for file in main_files if file.defined_tasks],
        main_files,
    ]


def helper_modules(files: list[CandidateFile]) -> list[CandidateFile]:
    """The files that a possible answer imports."""
    imported: set[str] = set()
    for file in files:
        if file.defined_tasks or file.has_wanted_stem:
            imported |= file.imports
    others = [file for file in files if not file.has_wanted_stem]
    return [file for file in others if code_stem(file.path) in imported]


def named_or_fuller(
    files: list[CandidateFile],
    helpers: list[CandidateFile],
    wanted: WantedAnswer,
) -> list[CandidateFile]:
    """The files that are named after the exercise and have some of the work, then any that has more of it.

    The right name does not settle it if another file answers more tasks, and over half of them.
    If no file is so named, that leaves those that answer over half.
    """
    named = []
    for file in files:
        has_work = file.written_tasks or imports_tasks(file, helpers)
        if file.contains_wanted_name and has_work:
            named.append(file)
    named = without_deeper_versions(named, wanted)
    if any(imports_tasks(file, helpers) for file in named):  # its own count says nothing of how much it answers
        return named

    counts = [file.written_tasks for file in named]
    to_beat = max([len(wanted.names) / 2, *counts])
    fuller = [file for file in files if file.written_tasks > to_beat]
    return named + fuller


def imports_tasks(file: CandidateFile, helpers: list[CandidateFile]) -> bool:
    """Whether the file imports a helper that defines a task."""
    with_tasks = {code_stem(helper.path) for helper in helpers if helper.defined_tasks}
    return bool(with_tasks & file.imports)


def without_deeper_versions(files: list[CandidateFile], wanted: WantedAnswer) -> list[CandidateFile]:
    """The files that no other one outranks."""
    kept = []
    for file in files:
        if not any(outranks(rival, file, wanted) for rival in files):
            kept.append(file)
    return kept


def outranks(file: CandidateFile, other: CandidateFile, wanted: WantedAnswer) -> bool:
    """Whether the file has the exact name, and the other lies deeper, as in old/, with no more of the work."""
    name = file_name(file.path).casefold()
    other_name = file_name(other.path).casefold()
    has_wanted_stem = code_stem(name) == code_stem(wanted.file)
    is_exact = name == wanted.file.casefold() or (has_wanted_stem and name == other_name)
    is_higher = depth(file.path) < depth(other.path)
    return is_exact and is_higher and file.written_tasks >= other.written_tasks


def depth(path: str) -> int:
    """How many folders of the student's own choosing a file lies in. A zip is not one."""
    folders = path.split("/")[:-1]
    count = 0
    for folder in folders:
        is_zip = folder.lower().endswith(".zip")
        if folder != REPEAT_FOLDER and not is_zip:
            count += 1
    return count
