"""Markdown as a Word document. It holds text, lists and tables: a link, an image or HTML stays the text that it was."""

import io
import re
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.shared import Inches, Pt
from markdown_it.tree import SyntaxTreeNode as Node

from skills.artifacts.markdown import one_line, parser

_BLANK = re.compile(r"(\[[^\W\d][^\[\]]*\])")  # For the rep to fill in, as against the number of a source.
_MARGIN = Inches(1)


def to_docx(markdown: str, title: str) -> bytes:
    """A rule starts a new page."""
    document = Document()
    about = document.core_properties
    about.title, about.author, about.comments = one_line(title)[:255], "", ""
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Calibri", Pt(11)
    document.sections[0].left_margin = document.sections[0].right_margin = _MARGIN
    for node in Node(parser().parse(markdown)).children:
        _block(document, node)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _block(document: Any, node: Node, style: str | None = None, depth: int = 0) -> None:
    if node.type == "heading":
        _inline(document.add_heading(level=int(node.tag[1]) - 1), node)
    elif node.type == "paragraph":
        _inline(document.add_paragraph(style=style), node)
    elif node.type == "hr":
        document.add_page_break()
    elif node.type == "table":
        _table(document, [row for part in node.children for row in part.children])
    elif node.type in ("bullet_list", "ordered_list"):
        _list(document, node, depth)
    elif node.type == "blockquote":
        for child in node.children:
            _block(document, child, "Quote", depth)
    else:
        document.add_paragraph(node.content, style)


def _list(document: Any, node: Node, depth: int) -> None:
    """Numbers are written out, since Word would count on from one list into the next."""
    level = f" {min(depth + 1, 3)}" if depth else ""
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        for place, child in enumerate(item.children):
            if place or child.type != "paragraph":
                _block(document, child, f"List Continue{level}", depth + 1)
            elif node.type == "bullet_list":
                _inline(document.add_paragraph(style=f"List Bullet{level}"), child)
            else:
                _inline(document.add_paragraph(f"{number}.\t", f"List{level}"), child)


def _table(document: Any, rows: list[Node]) -> None:
    table = document.add_table(0, len(rows[0].children), "Table Grid")
    for row in rows:
        for cell, node in zip(table.add_row().cells, row.children, strict=True):
            _inline(paragraph := cell.paragraphs[0], node, bold=node.type == "th")
            paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(3)
            if "right" in str(node.attrs.get("style")):
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    document.add_paragraph()


def _inline(paragraph: Any, node: Node, bold: bool = False, italic: bool = False) -> None:
    for child in node.children:
        if child.type in ("inline", "strong", "em"):
            _inline(paragraph, child, bold or child.type == "strong", italic or child.type == "em")
        else:
            text = {"softbreak": " ", "hardbreak": "\n"}.get(child.type) or child.content
            for part in filter(None, _BLANK.split(text)):
                run = paragraph.add_run(part)
                run.bold, run.italic = bold or None, italic or None
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW if _BLANK.fullmatch(part) else None
