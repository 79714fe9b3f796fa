"""Compare a name in a gradebook with one in a download, which Canvas and Moodle change to suit a file system."""

import html
import re
import unicodedata

NOT_IN_FOLDER_NAMES = re.compile(r"""amp;|[&<>"`|':\\/?*]""")


def moodle_folder_name(name: str) -> str:
    """What is left of a name in Moodle's download.

    >>> moodle_folder_name("R&D_team: 2"), moodle_folder_name("Ramp;D team 2")
    ('RD team 2', 'RD team 2')
    """
    name = html.unescape(name)
    name = unicodedata.normalize("NFC", name)
    name = NOT_IN_FOLDER_NAMES.sub("", name)
    name = name.replace("_", " ")
    return " ".join(name.split())


def words_of(name: str) -> set[str]:
    """The words of a name, less their order, capitals and accents."""
    plain = without_accents(moodle_folder_name(name))
    return set(re.findall(r"\w+", plain))


def have_same_letters(name: str, other: str) -> bool:
    """Whether two names have the same letters and digits in any order. That is all that Canvas keeps of one.

    >>> have_same_letters("quillnora", "Nora Quill")
    True
    """
    return sorted_letters(name) == sorted_letters(other)


def sorted_letters(name: str) -> list[str]:
    letters = re.findall(r"[^\W_]", without_accents(name))
    return sorted(letters)


def without_accents(text: str) -> str:
    """The text in lower case, less its accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
