"""How a log shows that its numbers are the ones that were written. XXH3 is as fast as adding them up."""

from collections.abc import Sequence

import numpy as np
import xxhash

from gdlab.core.objective import Array

SUMS_VERSION = 1  # this format only added the words up, so it cannot show two that changed places


def data_check(parts: Sequence[Array], version: int) -> int:
    """One checksum for X, y and the first theta, each as it lies in memory."""
    words = [part.ravel(order="K").view("<u8") for part in parts]
    if version == SUMS_VERSION:
        return sum(int(part.sum()) for part in words) % 2**64
    digest = xxhash.xxh3_64()
    for part in words:
        digest.update(part.data)
    return digest.intdigest()


def record_checks(records: Array, first: int, salt: int, version: int) -> Array:
    """A checksum for each record, from step `first` on. Its place counts too, so that a moved record shows."""
    words = records.view("<u8").reshape(len(records), -1)[:, :-1]
    seeds = range(salt + first + 1, salt + first + 1 + len(records))
    if version == SUMS_VERSION:
        return words.sum(axis=1) + np.arange(seeds.start, seeds.stop, dtype="<u8")
    return np.fromiter(map(xxhash.xxh3_64_intdigest, words, seeds), "<u8", len(records))
