"""Find the files that share most of what sets them apart from the class.

A fingerprint weighs more the fewer files have it, so what everyone writes counts for nothing.
Only files that share one of their rarest fingerprints are compared, so the work grows with the class, not its square.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import log

from grader.classroom.records import Similar

LEAST_SHARE = 0.8  # of the lighter file's weight, that the other must have too
LEAST_WEIGHT = 20.0  # of what they share. A fingerprint that only these two have weighs 1
RAREST = 12  # of a file's fingerprints, through which its candidates are found
REACH = 25  # of the files with such a fingerprint, so many on either side are met
COMPARED = 5  # of those, the ones met most often

Code = frozenset[int]  # a file's fingerprints


def similar_students(codes: Mapping[str, Code]) -> list[Similar]:
    """The pairs, the closest first. Pairs that have a student in common are joined."""
    students_by_code = defaultdict(list)
    for student, code in codes.items():
        students_by_code[code].append(student)
    distinct = list(students_by_code)  # the very same code counts once, or many copies would pass for common code
    students = list(students_by_code.values())
    holders = Counter(fingerprint for code in distinct for fingerprint in code)
    weights = weights_of(holders, len(distinct))

    def weight(code: Code) -> float:
        return sum(map(weights.__getitem__, code))

    totals = [weight(code) for code in distinct]
    found = []
    for same, total in zip(students, totals):
        if len(same) > 1 and total >= LEAST_WEIGHT:
            found.append(Similar(same, 1.0))
    for one, other in candidates(distinct, holders):
        shared = weight(distinct[one] & distinct[other])
        if shared < LEAST_WEIGHT:
            continue
        share = shared / min(totals[one], totals[other])
        if share >= LEAST_SHARE:
            found.append(Similar([students[one][0], students[other][0]], round(share, 2)))
    return joined(sorted(found, key=closest_first))


def weights_of(holders: Counter[int], file_count: int) -> dict[int, float]:
    """From 1 for a fingerprint that two files have, down to nearly 0 for one that all have."""
    size = max(file_count, 4) + 1  # a tiny class shows little of what is common
    return {fingerprint: log(size / max(count, 2), size / 2) for fingerprint, count in holders.items()}


def candidates(codes: list[Code], holders: Counter[int]) -> Iterator[tuple[int, int]]:
    """Pairs of positions in `codes`, where one has a fingerprint that is among the other's rarest."""
    having = defaultdict(list)
    for number, code in enumerate(codes):
        for fingerprint in code:
            if holders[fingerprint] > 1:
                having[fingerprint].append(number)
    for number, code in enumerate(codes):
        shared = sorted((holders[fingerprint], fingerprint) for fingerprint in code if fingerprint in having)
        meetings: Counter[int] = Counter()
        for _, fingerprint in shared[:RAREST]:
            place = bisect_left(having[fingerprint], number)
            meetings.update(having[fingerprint][max(0, place - REACH) : place + REACH + 1])
        del meetings[number]
        for other, _ in meetings.most_common(COMPARED):
            yield min(number, other), max(number, other)


def closest_first(similar: Similar) -> tuple[float, list[str]]:
    return -similar.share, similar.students


def joined(pairs: list[Similar]) -> list[Similar]:
    """One record for each set of students that the pairs link. It starts with, and has the share of, its first pair."""
    links = defaultdict(list)
    for pair in pairs:
        first, *others = pair.students
        for other in others:
            links[first].append(other)
            links[other].append(first)
    rings = []
    seen = set()
    for pair in pairs:
        if pair.students[0] in seen:
            continue
        ring = list(pair.students)
        seen.update(ring)
        for student in ring:  # which grows as it is walked
            new = [other for other in dict.fromkeys(links[student]) if other not in seen]
            seen.update(new)
            ring += new
        rings.append(Similar(ring, pair.share))
    return rings
