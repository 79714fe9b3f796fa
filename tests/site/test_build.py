"""`gdlab site` and `gdlab serve`, as commands: what they replace, and what they refuse."""

import json
import shutil
import socket
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from helpers import Transcript, gdlab

from grader.site import parts


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_new_build_replaces_the_old_one_and_keeps_what_the_host_needs(site_folder, build_site, tmp_path):
    folder = shutil.copytree(site_folder, tmp_path / "site")
    (folder / "CNAME").write_text("course.example")
    (tmp_path / "thesis.txt").write_text("mine")
    contents = json.loads((folder / "gdlab-site.json").read_text())
    contents["files"]["../thesis.txt"] = ""
    (folder / "gdlab-site.json").write_text(json.dumps(contents))

    build_site(folder, "line")
    assert [path.name for path in folder.glob("exercise-*")] == ["exercise-line.html"]
    listed = set(json.loads((folder / "gdlab-site.json").read_text())["files"])
    assert names_in(folder) == listed | {"CNAME", "gdlab-site.json"}
    assert (tmp_path / "thesis.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "name, content, words",
    [
        ("index.html", "mine", "would be published"),
        ("marks.csv", "mine", "would be published"),
        ("gdlab-site.json", "{", "is damaged"),
        ("gdlab-site.json", '{"version": 2, "files": {}}', "Upgrade gdlab"),
    ],
)
def test_a_folder_with_other_things_in_it_is_left_alone(tmp_path, name, content, words):
    (tmp_path / name).write_text(content)
    done = gdlab("site", "line", "--out", tmp_path)
    assert (done.returncode, words in done.stderr) == (2, True)
    assert (names_in(tmp_path), (tmp_path / name).read_text()) == ({name}, content)


def test_an_exercise_is_given_once(tmp_path):
    assert "2 of the exercises are called line" in gdlab("site", "line", "line", "--out", tmp_path).stderr


def test_without_npm_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match=r"(?s)needs npm.*Node\.js"):
        parts.fetched_parts(print)
    assert names_in(tmp_path) == set()


def test_a_part_is_fetched_once_and_never_kept_in_half(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "user_cache_path", lambda name: tmp_path)

    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        parts.cached("part", b"1", interrupted)
    folder = parts.cached("part", b"1", lambda folder: (folder / "whole").touch())
    assert names_in(folder) == {"whole"}
    assert parts.cached("part", b"1", interrupted) == folder


def test_serve_gives_a_browser_the_types_that_it_insists_on(site_folder):
    command = [sys.executable, "-m", "gdlab", "serve", site_folder, "--port", "0", "--no-browser"]
    with Transcript(command) as server:
        server.expect("Ctrl-C")
        address = server.text.split()[1]
        opener = build_opener(ProxyHandler({}))
        names = ["", "app/worker.js", "python/pyodide.asm.wasm"]
        types = [opener.open(address + name).headers.get_content_type() for name in names]
    assert address.startswith("http://127.0.0.1:")
    assert types == ["text/html", "text/javascript", "application/wasm"]


def test_serve_never_moves_to_a_port_where_the_work_would_seem_gone(site_folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = gdlab("serve", site_folder, "--port", taken.getsockname()[1], "--no-browser")
    assert (done.returncode, "keeps each port's work apart" in done.stderr) == (2, True)


def test_serve_shares_no_folder_but_a_site(tmp_path):
    done = gdlab("serve", tmp_path, "--no-browser")
    assert (done.returncode, "holds no site" in done.stderr) == (2, True)
