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
class FStringField:
    """The expression between one pair of an f-string's braces."""

    expression: str
    start: int  # where the expression stands in the whole text
    end: int


class NotClosed(Exception):
    """A string or a field runs on past its end."""


class FieldScanner:
    """Finds the fields of f-strings. Each method takes a position, and returns the one after what it has read."""

    def __init__(self, text: str) -> None:
        self.text = text

    def read_string(self, opening: re.Match[str], fields: list[FStringField]) -> int:
        """Read to the closing quote, and add the string's fields to `fields`."""
        text = self.text
        quote = opening["quote"]
        prefix = (opening["prefix"] or "").lower()
        has_fields = prefix in ("f", "fr", "rf")
        at = opening.end()
        while not text.startswith(quote, at):
            if at >= len(text):
                raise NotClosed
            character = text[at]
            if character == "\n" and len(quote) == 1:
                raise NotClosed
            if "r" not in prefix and text.startswith("\\N{", at):  # a character by its name
                at += 3
            elif character == "\\" and not text.startswith("\\{", at):
                at += 2
            elif character != "{" or not has_fields:
                at += 1
            elif text.startswith("{{", at):
                at += 2
            else:
                at = self.read_field(at + 1, fields)
        return at + len(quote)

    def read_field(self, start: int, fields: list[FStringField]) -> int:
        """Read an expression and its format, which may have fields of its own."""
        at = self.read_expression(start)
        expression = self.text[start:at]
        fields.append(FStringField(expression, start, at))
        while not self.text.startswith("}", at):
            if at >= len(self.text):
                raise NotClosed
            if self.text[at] == "{":
                at = self.read_field(at + 1, fields)
            else:
                at += 1
        return at + 1

    def read_expression(self, at: int) -> int:
        """Read up to the first }, !, : or = that is outside all brackets and strings."""
        depth = 0
        while True:
            part = EXPRESSION_PART.search(self.text, at)
            if part is None:
                raise NotClosed
            symbol = part[0]
            if depth == 0 and symbol in ("}", "!", ":", "="):
                return part.start()
            if symbol in ("(", "[", "{"):
                depth += 1
            elif symbol in (")", "]", "}"):
                depth -= 1
            at = self.skip(part, [])

    def skip(self, part: re.Match[str], fields: list[FStringField]) -> int:
        """Read past a match or, if it opens a string, past the whole string."""
        if part["quote"]:
            return self.read_string(part, fields)
        return part.end()


def parse_with_new_fstrings(text: str) -> ast.Module:
    """Like ast.parse, for a Python before 3.12.

    >>> eval(ast.unparse(parse_with_new_fstrings('f"{d["a"]:>{1 + 2}}|{d["a"]=}"')), {"d": {"a": 7}})
    '  7|d["a"]=7'
    """
    plain_text, expressions = _with_names_for_fields(text)
    plain_tree = ast.parse(plain_text)
    tree = FieldRestorer(expressions).visit(plain_tree)
    return ast.fix_missing_locations(tree)


def _with_names_for_fields(text: str) -> tuple[str, dict[str, str]]:
    """The text with a name in each field and every line where it was, and the expression that each name stands for."""
    scanner = FieldScanner(text)
    pieces: list[str] = []
    expressions: dict[str, str] = {}
    copied_to = 0
    while opening := STRING_OR_COMMENT.search(text, copied_to):
        fields: list[FStringField] = []
        try:
            end = scanner.skip(opening, fields)
        except NotClosed:
            break  # the parser will say what is wrong
        lost_lines = 0
        for field in fields:
            name = f"_field_{len(expressions)}_"
            expressions[name] = field.expression
            pieces.append(text[copied_to : field.start])
            pieces.append(name)
            copied_to = field.end
            lost_lines += field.expression.count("\n")
        pieces.append(text[copied_to:end])
        pieces.append(' \\\n""' * lost_lines)
        copied_to = end
    pieces.append(text[copied_to:])
    return "".join(pieces), expressions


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
                node.value = FIELD_NAME.sub(self._original_text, node.value)
        parameters = [ast.arg(name) for name in names]
        signature = ast.arguments([], parameters, None, [], [], None, [])
        values = [self._original_expression(name, fstring) for name in names]
        call = ast.Call(ast.Lambda(signature, fstring), values, [])
        for node in ast.walk(call):
            ast.copy_location(node, fstring)
        return call

    def _original_text(self, name: re.Match[str]) -> str:
        return self.expressions.get(name[0], name[0])

    def _original_expression(self, name: str, fstring: ast.JoinedStr) -> ast.expr:
        expression = self.expressions.get(name, name)
        try:
            tree = parse_with_new_fstrings(f"({expression}\n)")
        except SyntaxError as error:
            message = error.msg
        else:
            match tree.body:
                case [ast.Expr(value)] if expression.strip():
                    return value
            message = "valid expression required before '}'"
        raise SyntaxError(f"f-string: {message}", ("<source>", fstring.lineno, 1, ""))
