"""What a student's feedback files are called."""

import hashlib
import re
import unicodedata

TAKEN = re.compile(r"con|prn|aux|nul|(com|lpt)\d|copies")  # by Windows's devices, and by a page of gdlab's


def file_stem(student: str) -> str:
    """A name for a student's files that no other student has, on any file system, in any order of grading.

    >>> file_stem("ada"), file_stem("Ada")
    ('ada', 'ada--99a563ab2f6e')
    """
    decomposed = unicodedata.normalize("NFKD", student)
    plain = decomposed.encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9_]+", plain[:40])
    stem = "-".join(words) or "student"
    if stem == student and not TAKEN.fullmatch(stem):
        return stem
    digest = hashlib.sha256(student.encode()).hexdigest()
    return f"{stem}--{digest[:12]}"
