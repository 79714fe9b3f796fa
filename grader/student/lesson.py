"""A lesson as the site shows it. Its HTML runs no script of the README's, and loads nothing from elsewhere."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from grader.student.course import CourseEntry, read_entry
from grader.student.lesson_source import LessonSource, LivePicture, Part, read_lesson_source
from grader.student.pictures import data_address, picture_name

LINK_ELSEWHERE = re.compile(r"https?://|mailto:", re.IGNORECASE)
CLASSES = {"span": {"math", "inline", "block"}, "div": {"math", "block"}}


@dataclass(frozen=True)
class Lesson:
    """What an exercise's page shows of its README.md."""

    title: str  # plain text. The HTML does not repeat it
    html: str  # all that comes before the question
    question_html: str  # to be shown after the work. Empty if there is no question
    pictures: dict[str, bytes]  # the files that the HTML needs, by their addresses: pictures/NAME/FILE
    left_out: list[str]  # the addresses of those that the README shows and students do not get


def read_lesson(folder: Path) -> Lesson:
    """The lesson of the exercise in this folder. With no README.md, it has only the exercise's title."""
    entry = read_entry(folder)
    source = read_lesson_source(folder)
    writer = HtmlWriter(source, entry)
    html = writer.html_of(source.before_work)
    question_html = writer.html_of(source.after_work)
    return Lesson(plain_text(source.title) or entry.title, html, question_html, writer.pictures, writer.left_out)


def plain_text(text: str) -> str:
    """
    >>> plain_text("The *slope* of `f` &amp; $x$")
    'The slope of f & x'
    """
    from grader.student.lesson_markdown import markdown

    [line] = markdown().parseInline(text)
    words = [token.content for token in line.children or [] if token.type != "html_inline"]
    return "".join(words).strip()


class HtmlWriter:
    """Writes parts of one lesson as HTML, and collects the pictures that they show."""

    def __init__(self, source: LessonSource, entry: CourseEntry) -> None:
        from grader.student.lesson_markdown import markdown

        self.source = source
        self.entry = entry
        self.pictures: dict[str, bytes] = {}
        self.left_out: list[str] = []
        self.markdown = markdown()
        self.definitions: dict[str, Any] = {}  # a link's address may be given anywhere in the README
        self.markdown.parse(source.text, self.definitions)

    def html_of(self, parts: list[Part]) -> str:
        """A playground is put in last, in place of a word that no README has, since cleaning would remove it."""
        from grader.student.live_pictures import playground_of

        texts = []
        playgrounds = {}
        for part in parts:
            if not part.on_site:
                continue
            if isinstance(part, LivePicture):
                word = secrets.token_hex(16)
                playgrounds[word] = playground_of(part, self.entry)
                texts.append(f"<figure>{word}</figure>")
            else:
                texts.append(part.text)
        html = self.cleaned(self.markdown.render("\n\n".join(texts), self.definitions))
        for word, playground in playgrounds.items():
            html = html.replace(word, playground)
        return html

    def cleaned(self, html: str) -> str:
        """The HTML with only harmless tags and attributes, and with every tag closed."""
        import nh3

        aligned = {"align", "style", "colspan", "rowspan"}
        return nh3.clean(
            html,
            attributes=nh3.ALLOWED_ATTRIBUTES | {"td": aligned, "th": aligned, "details": {"open"}},
            attribute_filter=self.checked_attribute,
            allowed_classes=CLASSES,
            filter_style_properties={"text-align"},
            url_schemes={"http", "https", "mailto", "data"},
        )

    def checked_attribute(self, tag: str, attribute: str, value: str) -> str | None:
        """None drops it. So a picture that the site lacks shows its description, and a link to a file only its text."""
        if attribute == "src":
            return self.picture_address(value)
        if attribute == "href" and not LINK_ELSEWHERE.match(value):
            return None
        return value

    def picture_address(self, address: str) -> str | None:
        if address.startswith("data:image/"):
            return address
        name = picture_name(address, self.entry.folder)
        if name is None or name not in self.source.pictures:
            self.left_out.append(address)
            return None
        content = self.source.pictures[name]
        if name.lower().endswith(".svg"):  # as a file of the site, opened by itself, it could run a script there
            return data_address(name, content)
        path = f"pictures/{self.entry.name}/{name}"
        self.pictures[path] = content
        return quote(path)
