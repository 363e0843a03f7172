"""Reading a student page by its public marks."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

SUM = re.compile(r"(\d+) ([+−]) (\d+) =")


@dataclass
class Choice:
    """A group of radio buttons. A question has an `item`; the confidence scale has none."""

    item: str | None
    values: list[str] = field(default_factory=list)


class Page(HTMLParser):
    """The dictionaries go by the names of the inputs in the form that goes forward."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.step: str | None = None
        self.round: str | None = None  # in training with feedback
        self.examples: list[tuple[str, str]] = []
        self.hidden: dict[str, str] = {}
        self.sums: list[tuple[int, int]] = []
        self.choices: dict[str, Choice] = {}
        self._in_form = False
        self._item: str | None = None
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        marks = {name: value or "" for name, value in attrs}
        if tag == "main":
            self.step = marks.get("data-step")
        elif "data-category" in marks:
            self.examples.append((marks["data-item"], marks["data-category"]))
        elif "data-round" in marks:
            self.round = marks["data-round"]
        elif tag == "form":
            self._in_form = marks.get("id") == "step"
        elif tag == "fieldset":
            self._item = marks.get("data-item")
        elif self._in_form and "name" in marks:
            self._note_control(marks["name"], marks)

    def _note_control(self, name: str, marks: dict[str, str]) -> None:
        if marks.get("type") == "hidden":
            self.hidden[name] = marks.get("value", "")
        elif marks.get("type") == "radio":
            self.choices.setdefault(name, Choice(self._item)).values.append(marks["value"])

    def handle_data(self, data: str) -> None:
        if self._in_form and (found := SUM.search(data)):
            self.sums.append((int(found[1]), int(found[3]) * (1 if found[2] == "+" else -1)))
