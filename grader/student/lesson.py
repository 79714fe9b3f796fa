"""A lesson as the site shows it. Its HTML runs no script of the README's, and loads nothing from elsewhere."""

import re
import secrets
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from grader.student.course import read_entry
from grader.student.lesson_source import LessonSource, LivePicture, Part, errors_placed_at, read_lesson_source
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


def read_lesson(folder: Path) -> Lesson:
    """The lesson of the exercise in this folder. With no README.md, it has only the exercise's title."""
    entry = read_entry(folder)
    source = read_lesson_source(folder)
    writer = HtmlWriter(source, folder, f"pictures/{entry.name}")
    html = writer.html_of(source.before_work)
    question_html = writer.html_of(source.after_work)
    return Lesson(plain_text(source.title) or entry.title, html, question_html, writer.pictures)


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

    def __init__(self, source: LessonSource, folder: Path, pictures_address: str) -> None:
        from grader.student.lesson_markdown import markdown

        self.source = source
        self.folder = folder
        self.pictures_address = pictures_address
        self.pictures: dict[str, bytes] = {}
        self.markdown = markdown()
        self.definitions: dict[str, Any] = {}  # a link's address may be given anywhere in the README
        self.markdown.parse(source.text, self.definitions)

    def html_of(self, parts: list[Part]) -> str:
        """A playground is put in last, in place of a word that no README has, since cleaning would remove it."""
        texts = []
        playgrounds = {}
        for part in parts:
            if not part.on_site:
                continue
            if isinstance(part, LivePicture):
                word = secrets.token_hex(16)
                playgrounds[word] = self.playground_html(part)
                texts.append(f"<figure>{word}</figure>")
            else:
                texts.append(part.text)
        html = self.cleaned(self.markdown.render("\n\n".join(texts), self.definitions))
        for word, playground in playgrounds.items():
            html = html.replace(word, playground)
        return html

    def playground_html(self, picture: LivePicture) -> str:
        with errors_placed_at(picture):
            return f'<img src="{self.picture_address(picture.file)}" alt="{escape(picture.description)}">'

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
        name = picture_name(address, self.folder)
        if name is None or name not in self.source.pictures:
            return None
        content = self.source.pictures[name]
        if name.lower().endswith(".svg"):  # as a file of the site, opened by itself, it could run a script there
            return data_address(name, content)
        path = f"{self.pictures_address}/{name}"
        self.pictures[path] = content
        return quote(path)
