import itertools
import json
import re
import struct
import subprocess
import sys
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
import xxhash
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import gdlab
from gdlab import InputError
from gdlab.trace import Run, trace_of
from gdlab.trace.summary import summary


def numbers_in(step):
    return np.r_[step.theta, step.prediction, step.error, step.gradient, step.cost, step.next_theta]


def data_at(trace):
    """Where the file's data starts, by docs/trace-format.md."""
    [header_length] = struct.unpack("<I", trace.path.read_bytes()[12:16])
    return 24 + header_length


def records_at(trace):
    n, d = trace.X.shape
    return data_at(trace) + 8 * (n * d + n + d)


def header_of(trace):
    return json.loads(trace.path.read_bytes()[24 : data_at(trace)])


def replace_header(trace, header):
    """Rewrite the file with this header, correctly checksummed."""
    text = json.dumps(header).encode()
    magic_and_version = trace.path.read_bytes()[:12]
    trace.path.write_bytes(magic_and_version + struct.pack("<IQ", len(text), zlib.crc32(text)) + text + bytes(4096))


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A log with both stretches: three full records, then three without prediction and error."""
    monkeypatch.setattr("gdlab.trace.writer.FULL_RECORD_BYTES", 3 * 8 * 12)
    return gdlab.run_lab("three-houses", iterations=6, trace=tmp_path / "small.gdtrace")


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.data(), st.integers(1, 5), st.integers(1, 3), st.integers(0, 6), st.text())
def test_any_numbers_come_back_to_the_bit(data, n, d, steps, name):
    X, y, thetas, errors = (data.draw(arrays(float, shape)) for shape in [(n, d), n, (steps + 1, d), (steps, n)])
    run = Run(name=name, features=[name] * d, bias=False, alpha=None)
    trace = trace_of(run, X, y, thetas, error=errors)
    assert (trace.run, len(trace)) == (run, steps)
    for ours, given_ in [(trace.X, X), (trace.y, y), (trace.thetas, thetas), ([s.error for s in trace], errors)]:
        assert np.array(ours).tobytes() == given_.tobytes()


def test_past_the_size_limit_prediction_and_error_are_derived(small):
    assert [bool(step.derived) for step in small] == [False] * 3 + [True] * 3
    assert small[4].derived == {"prediction", "error"}
    assert_allclose(small[4].error, small.X @ small[4].theta - [300, 550, 760])
    assert "step 3" in " ".join(summary(small).split())


def test_cut_at_any_byte_it_keeps_every_complete_step(small, tmp_path):
    whole, steps = small.path.read_bytes(), list(small)
    ends = [records_at(small) + size for size in np.cumsum([96] * 3 + [48] * 3)]
    for size in range(len(whole)):
        (tmp_path / "cut").write_bytes(whole[:size])
        if size < records_at(small):
            with pytest.raises(InputError, match="damaged|not a gdlab trace"):
                gdlab.load(tmp_path / "cut")
            continue
        trace = gdlab.load(tmp_path / "cut")
        assert (len(trace), trace.stop) == (sum(end <= size for end in ends), "cut-off")
        assert all(np.array_equal(numbers_in(a), numbers_in(b)) for a, b in zip(trace, steps))


def test_no_changed_byte_goes_unnoticed(small, tmp_path):
    whole = small.path.read_bytes()
    for at in range(len(whole) - 8):
        (tmp_path / "bad").write_bytes(whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :])
        with pytest.raises(InputError):
            list(gdlab.load(tmp_path / "bad"))


def test_no_two_words_can_change_places_unnoticed(small, tmp_path):
    whole = small.path.read_bytes()
    head, words = whole[: data_at(small)], np.frombuffer(whole[data_at(small) :], "<u8")
    for a, distance in itertools.product(range(len(words) - 4), (1, 2, 3)):
        swapped = words.copy()
        swapped[[a, a + distance]] = words[[a + distance, a]]
        if words[a] != words[a + distance]:
            (tmp_path / "bad").write_bytes(head + swapped.tobytes())
            with pytest.raises(InputError, match="damaged"):
                list(gdlab.load(tmp_path / "bad"))


def test_two_changes_cannot_cancel(small):
    whole = bytearray(small.path.read_bytes())
    for sign_byte in (7, 15):
        whole[records_at(small) + sign_byte] ^= 0x80
    small.path.write_bytes(whole)
    with pytest.raises(InputError, match="step 0"):
        gdlab.load(small.path)[0]


def test_the_checks_are_as_documented(small):
    whole, start = small.path.read_bytes(), records_at(small)
    [header_check] = struct.unpack("<Q", whole[16:24])
    assert header_of(small)["data_check"] == xxhash.xxh3_64_intdigest(whole[data_at(small) : start])
    step_1 = whole[start + 96 : start + 192]
    assert step_1[-8:] == struct.pack("<Q", xxhash.xxh3_64_intdigest(step_1[:-8], seed=header_check + 2))


def test_a_newer_format_asks_for_an_upgrade(small):
    whole = small.path.read_bytes()
    small.path.write_bytes(whole[:8] + struct.pack("<I", 3) + whole[12:])
    with pytest.raises(InputError, match="format 3.*\nUpgrade"):
        gdlab.load(small.path)


@pytest.mark.parametrize(
    "lie",
    [{"rows": 2**31}, {"rows": -1}, {"columns": 10**9}, {"fields": {"next_theta": 2, "extra": 2**31}}, {"run": None}],
)
def test_a_header_that_lies_is_refused(small, lie):
    replace_header(small, header_of(small) | lie)
    with pytest.raises(InputError, match="damaged"):
        gdlab.load(small.path)


@pytest.mark.parametrize("in_run", [False, True])
def test_a_setting_that_is_not_known_is_refused_by_name(small, in_run):
    header = header_of(small)
    settings = header["run"] if in_run else header
    settings["unheard_of"] = "logistic"
    replace_header(small, header)
    with pytest.raises(InputError, match="unheard_of.*\nUpgrade"):
        gdlab.load(small.path)


def test_a_killed_run_opens(tmp_path):
    path = tmp_path / "killed.gdtrace"
    code = f"import gdlab; gdlab.run_lab('housing', iterations=10**8, trace={str(path)!r})"
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        while process.poll() is None and (not path.exists() or path.stat().st_size < 300_000):
            time.sleep(0.01)
        process.kill()
    trace = gdlab.load(path)
    assert trace.stop == "cut-off"
    assert_array_equal(numbers_in(trace[999]), numbers_in(gdlab.run_lab("housing")[999]))


def test_a_full_disk_keeps_the_steps_so_far(tmp_path):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "gdlab", "run", "housing", "--iterations", "9000"],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "can still be replayed" in done.stderr
    trace = gdlab.load(tmp_path / "housing.gdtrace")
    assert len(trace) == (200_000 - records_at(trace)) // 144


def test_an_open_trace_survives_a_new_run_to_its_path(tmp_path):
    old = gdlab.run_lab("housing", trace=tmp_path / "run.gdtrace")
    gdlab.run_lab("line", iterations=2, trace=tmp_path / "run.gdtrace")
    assert old[999].cost == pytest.approx(60.686, abs=1e-3)


def test_save_copies_a_trace_even_onto_itself(tmp_path):
    trace = gdlab.run_lab("housing")
    trace.save(tmp_path / "copy.gdtrace")
    gdlab.load(tmp_path / "copy.gdtrace").save(tmp_path / "copy.gdtrace")
    assert gdlab.diff(gdlab.load(tmp_path / "copy.gdtrace"), trace) is None


def test_the_documented_reader_needs_only_numpy(small, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/trace-format.md").read_text("utf-8"), re.S)
    assert "gdlab" not in code
    monkeypatch.chdir(small.path.parent)
    small.save("housing.gdtrace")
    names = {}
    exec(code, names)
    assert_array_equal(names["thetas"], small.thetas)
    assert_array_equal(names["X"], small.X)


def test_a_format_1_file_still_opens():
    trace = gdlab.load(Path(__file__).parent / "samples/format-1.gdtrace")
    assert_allclose(trace.theta, [66.47420131, 153.41274427])
    assert trace[0].error.tolist() == [-299, -548, -757]


def test_a_format_1_file_is_still_checked_and_saved_whole(tmp_path):
    sample = Path(__file__).parent / "samples/format-1.gdtrace"
    gdlab.load(sample).save(tmp_path / "copy.gdtrace")
    whole = bytearray((tmp_path / "copy.gdtrace").read_bytes())
    assert whole == sample.read_bytes()
    whole[-20] ^= 1
    (tmp_path / "copy.gdtrace").write_bytes(whole)
    with pytest.raises(InputError, match="damaged"):
        list(gdlab.load(tmp_path / "copy.gdtrace"))
