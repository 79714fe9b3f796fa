"""The pictures of a lesson that students may have. A bundle, the site and a notebook all go by this."""

import base64
import re
from pathlib import Path
from urllib.parse import unquote

from gdlab.errors import InputError

MAX_BYTES = 10_000_000  # of a lesson, and of each of its pictures
MEDIA_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}

# What follows `](`, `]:` or `src=`. It may have spaces only if it stands in angle brackets or quotes.
ADDRESS = re.compile(r"""(?:\]\(|\]:|src=)[ \t]*(?:<([^<>\n]+)>|"([^"\n]+)"|'([^'\n]+)'|([^()<>"'\s]+))""")


def pictures_in(text: str, folder: Path) -> dict[str, bytes]:
    """The pictures that a lesson shows, by their paths in its folder. Those that are missing are left out."""
    pictures = {}
    for match in ADDRESS.finditer(text):
        name = picture_name(match[match.lastindex or 0], folder)
        if name and (folder / name).is_file():
            pictures[name] = read_within_limit(folder / name)
    return pictures


def with_pictures_inside(text: str, folder: Path, pictures: dict[str, bytes]) -> str:
    """Markdown that needs no files. Colab shows such pictures, where it does not show a notebook's attachments."""

    def with_data(match: re.Match[str]) -> str:
        address = match[match.lastindex or 0]
        name = picture_name(address, folder)
        if name is None or name not in pictures:
            return match[0]
        return match[0].replace(address, data_address(name, pictures[name]))

    return ADDRESS.sub(with_data, text)


def picture_name(address: str, folder: Path) -> str | None:
    """An address as a path in the exercise. None if it is no picture's, or lies outside or among the staff's files."""
    if ":" in address:  # it is on the web, or holds the picture itself
        return None
    name = unquote(re.split("[?#]", address)[0])
    if not name.isprintable() or len(name) > 255:
        return None
    root = folder.resolve()
    path = (root / name).resolve()
    if path.suffix.lower() not in MEDIA_TYPES or not path.is_relative_to(root):
        return None
    staff = root / "solution"
    if staff.exists() and any(parent.exists() and parent.samefile(staff) for parent in path.parents):
        return None
    return path.relative_to(root).as_posix()


def data_address(name: str, content: bytes) -> str:
    """An address that holds the picture itself.

    >>> data_address("dot.GIF", b"GIF")
    'data:image/gif;base64,R0lG'
    """
    media_type = MEDIA_TYPES[Path(name).suffix.lower()]
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def read_within_limit(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        cause = f"{path} is larger than {MAX_BYTES // 10**6} MB, which is the most for a lesson or one of its pictures."
        raise InputError(cause, "Make it smaller.")
    return path.read_bytes()
