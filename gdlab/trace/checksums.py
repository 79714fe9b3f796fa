"""The checksums that show whether a log's numbers are the ones that were written. XXH3 is as fast as adding them up."""

from collections.abc import Sequence

import numpy as np
import xxhash

from gdlab.core.objective import Array

SUMS_VERSION = 1  # this format only added the words up, so it cannot show two that changed places


def data_check(parts: Sequence[Array], version: int) -> int:
    """One checksum for X, y and the first theta, each as it lies in memory."""
    as_words = [part.ravel(order="K").view("<u8") for part in parts]
    if version == SUMS_VERSION:
        total = sum(int(words.sum()) for words in as_words)
        return total % 2**64
    digest = xxhash.xxh3_64()
    for words in as_words:
        digest.update(words.data)
    return digest.intdigest()


def record_checks(records: Array, first: int, header_check: int, version: int) -> Array:
    """A checksum for each record, from step `first` on. Its place counts too, so that a moved record shows."""
    count = len(records)
    words = records.view("<u8").reshape(count, -1)
    content = words[:, :-1]  # the last word is the checksum itself
    first_seed = header_check + first + 1
    if version == SUMS_VERSION:
        places = np.arange(first_seed, first_seed + count, dtype="<u8")
        return content.sum(axis=1) + places
    seeds = range(first_seed, first_seed + count)
    checks = map(xxhash.xxh3_64_intdigest, content, seeds)
    return np.fromiter(checks, "<u8", count)
