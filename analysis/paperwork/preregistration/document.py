"""The parts of a document, and writing them as a Word file."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import docx
from django.utils import timezone
from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.shared import Mm, Pt

A4 = Mm(210), Mm(297)
MARGIN = Mm(25)
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class ToFill:
    """What only the researchers can say."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class DocumentTable:
    """`heading` gives each column's title and its share of the width."""

    heading: dict[str, int]
    rows: Sequence[Sequence[str]]


Part = str | Heading | ToFill | Bullets | DocumentTable


def as_docx(title: str, parts: Iterable[Part]) -> bytes:
    document = blank_document(title)
    for part in parts:
        match part:
            case Heading(text, level):
                document.add_heading(storable(text), level)
            case ToFill(text):
                run = document.add_paragraph().add_run(f"[{storable(text)}]")
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW
            case Bullets(items):
                for item in items:
                    document.add_paragraph(storable(item), "List Bullet")
            case DocumentTable():
                add_table(document, part)
            case str():
                document.add_paragraph(storable(part))
    document.save(file := io.BytesIO())
    return file.getvalue()


def blank_document(title: str) -> Document:
    document = docx.Document()
    about, page = document.core_properties, document.sections[0]
    about.title, about.author, about.comments = storable(title), "", ""
    about.created = about.modified = timezone.now()
    page.page_width, page.page_height = A4
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    document.styles["Normal"].font.name = "Calibri"
    document.styles["Normal"].paragraph_format.space_after = Pt(6)
    document.add_heading(storable(title), 0)
    return document


def add_table(document: Document, content: DocumentTable) -> None:
    document.paragraphs[-1].paragraph_format.keep_with_next = True
    table = document.add_table(0, len(content.heading), "Light List Accent 1")
    table.autofit = False
    unit = (A4[0] - 2 * MARGIN) / sum(content.heading.values())
    for column, share in zip(table.columns, content.heading.values(), strict=True):
        column.width = Mm(unit * share / Mm(1))
    for number, texts in enumerate([list(content.heading), *content.rows]):
        for cell, text in zip(table.add_row().cells, texts, strict=True):
            cell.text = storable(text)
            # Keeps a table on one page, where it fits.
            cell.paragraphs[0].paragraph_format.keep_with_next = number < len(content.rows)
            cell.paragraphs[0].paragraph_format.space_after = Pt(2)
    document.add_paragraph().paragraph_format.space_after = Pt(0)


def storable(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)
