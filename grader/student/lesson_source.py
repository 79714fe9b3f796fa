"""A lesson's README.md, cut into the parts from which the site's page and the notebook are made.

Comments, which GitHub does not show, make a picture live and keep a passage off the site:

    ![What the picture shows](steps.png)
    <!-- playground: data=three-houses&alpha=0.01 -->

    <!-- not on the site -->
    Run `gdlab check`.
    <!-- end -->
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gdlab.errors import InputError
from gdlab.text import decode, with_plain_newlines
from grader.student.pictures import picture_name, pictures_in, read_within_limit

if TYPE_CHECKING:
    from markdown_it.token import Token

LESSON_FILE = "README.md"
QUESTION = "question"  # the heading, in either case, from which on the lesson comes after the work

OUR_COMMENT = re.compile(r"<!--\s*(playground\b|not on the site\b)", re.IGNORECASE)
PLAYGROUND = re.compile(r"<!--\s*playground:(.*)-->", re.IGNORECASE)
OFF_SITE = re.compile(r"<!--\s*not on the site\s*-->", re.IGNORECASE)
END = re.compile(r"<!--\s*end\s*-->", re.IGNORECASE)
PNG = re.compile(r"!\[.*\]\(([^()\s]+\.png)\)", re.IGNORECASE)

HOW_TO_WRITE = (
    "Give it a line of its own. Write `<!-- playground: SETTINGS -->` below a line `![What it shows](NAME.png)`, "
    "and `<!-- not on the site -->` above a passage that ends with `<!-- end -->`."
)


@dataclass(frozen=True)
class Passage:
    """Some Markdown. A heading always begins a new passage."""

    text: str
    on_site: bool = True


@dataclass(frozen=True)
class LivePicture:
    """A playground on the site, a still picture in the README, and both that and a player in a notebook."""

    markdown: str  # the line that shows the still picture
    file: str  # of that picture, as a path in the exercise
    settings: str
    place: str  # the file and line of its comment
    on_site: bool = True


Part = Passage | LivePicture


@dataclass
class LessonSource:
    """A lesson's parts, in order. A missing README has none."""

    text: str = ""
    title: str = ""  # its first heading, as Markdown, if it opens with one of the first level
    before_work: list[Part] = field(default_factory=list)
    after_work: list[Part] = field(default_factory=list)  # the question, and all that follows it
    pictures: dict[str, bytes] = field(default_factory=dict)

    @property
    def live_pictures(self) -> list[LivePicture]:
        return [part for part in self.before_work + self.after_work if isinstance(part, LivePicture)]


def read_lesson_source(folder: Path) -> LessonSource:
    from markdown_it import MarkdownIt

    path = folder / LESSON_FILE
    if not path.is_file():
        return LessonSource()
    text = with_plain_newlines(decode(read_within_limit(path)))
    cutter = Cutter(path, text)
    tokens = MarkdownIt("commonmark").parse(text)  # it knows what is a heading or a comment, and what is only code
    for token, next_token in zip(tokens, [*tokens[1:], None]):
        if token.type == "heading_open" and token.level == 0 and next_token:
            cutter.heading(token, next_token.content)
        elif token.type == "html_block":
            cutter.html(token)
        elif token.type == "inline":
            cutter.refuse_inline_comments(token)
    return cutter.finish()


class Cutter:
    """Goes down a README, and ends a passage at each heading and at each of our comments."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.lines = text.split("\n")
        self.source = LessonSource(text, pictures=pictures_in(text, path.parent))
        self.parts = self.source.before_work
        self.start = 0  # the first line that is in no part yet. Lines count from 0 here
        self.off_site_since: int | None = None

    def heading(self, token: "Token", text: str) -> None:
        first, end = token.map or (0, 0)
        self.end_passage(first, next_start=first)
        if token.tag == "h1" and not self.parts and not self.source.title:
            self.source.title = text
            self.start = end
        elif text.casefold() == QUESTION:
            self.parts = self.source.after_work

    def html(self, token: "Token") -> None:
        first, end = token.map or (0, 0)
        text = token.content.strip()
        if playground := PLAYGROUND.fullmatch(text):
            self.live_picture(first, playground[1].strip())
        elif OFF_SITE.fullmatch(text):
            self.require_on_site()
            self.end_passage(first, next_start=end)
            self.off_site_since = first
        elif END.fullmatch(text) and self.off_site_since is not None:
            self.end_passage(first, next_start=end)
            self.off_site_since = None
        elif comment := OUR_COMMENT.search(text):
            line = first + text.count("\n", 0, comment.start())
            raise self.error(line, "gdlab cannot read this comment.")

    def refuse_inline_comments(self, token: "Token") -> None:
        """Our comments would do nothing within a paragraph, and their author would not know."""
        first, _ = token.map or (0, 0)
        for child in token.children or []:
            if child.type == "html_inline" and OUR_COMMENT.match(child.content):
                before, _, _ = token.content.partition(child.content)
                raise self.error(first + before.count("\n"), "this comment shares its line with other text.")

    def live_picture(self, line: int, settings: str) -> None:
        lines_with_text = [above for above in range(self.start, line) if self.lines[above].strip()]
        picture_line = max(lines_with_text, default=line)
        picture = PNG.fullmatch(self.lines[picture_line].strip())
        if not picture:
            raise self.error(line, "there is no .png picture above this comment.")
        address = picture[1]
        file = picture_name(address, self.path.parent)
        if not file:
            remedy = "Give a path inside the exercise's folder, and outside solution/."
            raise self.error(picture_line, f"students cannot be given {address}.", remedy)
        self.end_passage(picture_line, next_start=line + 1)
        self.parts.append(LivePicture(picture[0], file, settings, self.place(line), self.on_site))

    def finish(self) -> LessonSource:
        self.require_on_site()
        self.end_passage(len(self.lines), next_start=len(self.lines))
        return self.source

    def end_passage(self, end: int, next_start: int) -> None:
        text = "\n".join(self.lines[self.start : end]).strip("\n")
        if text.strip():
            self.parts.append(Passage(text, self.on_site))
        self.start = next_start

    @property
    def on_site(self) -> bool:
        return self.off_site_since is None

    def require_on_site(self) -> None:
        if self.off_site_since is not None:
            raise self.error(self.off_site_since, "this passage has no `<!-- end -->`.")

    def place(self, line: int) -> str:
        return f"{self.path}:{line + 1}"

    def error(self, line: int, cause: str, remedy: str = HOW_TO_WRITE) -> InputError:
        return InputError(f"{self.place(line)}: {cause}", remedy)
