"""Read Python 3.12's f-strings on an older Python, so that a file means the same on every machine.

Since 3.12 the expression in a field may hold any quote, backslash, comment or line break. We take each expression
out, leave a plain name in its place for the parser, and put the expression back into the syntax tree.
"""

import ast
import re
from dataclasses import dataclass

STRING_OR_COMMENT = re.compile(r"""(?P<prefix>\b[A-Za-z]{1,2})?(?P<quote>\"\"\"|'''|"|')|#.*""")
EXPRESSION_PART = re.compile(rf"{STRING_OR_COMMENT.pattern}|[=!<>]=|[()\[\]{{}}!:=]")
FIELD_NAME = re.compile(r"_field_\d+_")


@dataclass
class Field:
    expression: str
    start: int  # where the expression stands in the whole text
    end: int


class NotClosed(Exception):
    """A string or a field runs on past its end."""


class Scanner:
    """Finds the fields of f-strings. Each method takes a position, and returns the one after what it has read."""

    def __init__(self, text: str) -> None:
        self.text = text

    def string(self, opening: re.Match[str], fields: list[Field]) -> int:
        prefix, quote = (opening["prefix"] or "").lower(), opening["quote"]
        at = opening.end()
        while not self.text.startswith(quote, at):
            if at >= len(self.text) or (self.text[at] == "\n" and len(quote) == 1):
                raise NotClosed
            if "r" not in prefix and self.text.startswith("\\N{", at):  # a character by its name
                at += 3
            elif self.text[at] == "\\" and not self.text.startswith("\\{", at):
                at += 2
            elif prefix not in ("f", "fr", "rf") or self.text[at] != "{":
                at += 1
            elif self.text.startswith("{{", at):
                at += 2
            else:
                at = self.field(at + 1, fields)
        return at + len(quote)

    def field(self, start: int, fields: list[Field]) -> int:
        at = self.expression(start)
        fields.append(Field(self.text[start:at], start, at))
        while not self.text.startswith("}", at):  # the format, which may have fields of its own
            if at >= len(self.text):
                raise NotClosed
            at = self.field(at + 1, fields) if self.text[at] == "{" else at + 1
        return at + 1

    def expression(self, at: int) -> int:
        depth = 0
        while part := EXPRESSION_PART.search(self.text, at):
            if depth == 0 and part[0] in ("}", "!", ":", "="):
                return part.start()
            if part[0] in ("(", "[", "{"):
                depth += 1
            elif part[0] in (")", "]", "}"):
                depth -= 1
            at = self.string(part, []) if part["quote"] else part.end()
        raise NotClosed


def parse_with_new_fstrings(text: str) -> ast.Module:
    """Like ast.parse, for a Python before 3.12.

    >>> eval(ast.unparse(parse_with_new_fstrings('f"{d["a"]:>{1 + 2}}|{d["a"]=}"')), {"d": {"a": 7}})
    '  7|d["a"]=7'
    """
    plain_text, expressions = _with_names_for_fields(text)
    tree = ast.parse(plain_text)
    return ast.fix_missing_locations(FieldRestorer(expressions).visit(tree))


def _with_names_for_fields(text: str) -> tuple[str, dict[str, str]]:
    """The text with every line where it was, and the expression that each name stands for."""
    scanner = Scanner(text)
    pieces: list[str] = []
    expressions: dict[str, str] = {}
    at = copied = 0
    while found := STRING_OR_COMMENT.search(text, at):
        fields: list[Field] = []
        try:
            at = scanner.string(found, fields) if found["quote"] else found.end()
        except NotClosed:
            break  # the parser will say what is wrong
        for field in fields:
            name = f"_field_{len(expressions)}_"
            expressions[name] = field.expression
            pieces += [text[copied : field.start], name]
            copied = field.end
        lost_lines = sum(field.expression.count("\n") for field in fields)
        pieces += [text[copied:at], ' \\\n""' * lost_lines]
        copied = at
    return "".join(pieces) + text[copied:], expressions


class FieldRestorer(ast.NodeTransformer):
    """Turns f"{name}" into (lambda name: f"{name}")(expression), which the older Python can also unparse."""

    def __init__(self, expressions: dict[str, str]) -> None:
        self.expressions = expressions

    def visit_JoinedStr(self, fstring: ast.JoinedStr) -> ast.expr:
        names = []
        for node in ast.walk(fstring):
            if isinstance(node, ast.Name):
                names.append(node.id)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):  # f"{x=}" prints its own text
                node.value = FIELD_NAME.sub(lambda name: self.expressions.get(name[0], name[0]), node.value)
        parameters = ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])
        values = [self._parsed(name, fstring) for name in names]
        call = ast.Call(ast.Lambda(parameters, fstring), values, [])
        for node in ast.walk(call):
            ast.copy_location(node, fstring)
        return call

    def _parsed(self, name: str, fstring: ast.JoinedStr) -> ast.expr:
        expression = self.expressions.get(name, name)
        try:
            match parse_with_new_fstrings(f"({expression}\n)").body:
                case [ast.Expr(value)] if expression.strip():
                    return value
            message = "valid expression required before '}'"
        except SyntaxError as error:
            message = error.msg
        raise SyntaxError(f"f-string: {message}", ("<source>", fstring.lineno, 1, ""))
