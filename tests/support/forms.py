"""A page's forms and links, read as a browser without scripts reads them."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class Button:
    """One way to send a form."""

    label: str
    source: str  # where the form is written, if the test has marked that
    address: str
    values: dict[str, list[str]]
    own: dict[str, list[str]]  # the button's name and value, if it has them

    def body(self, typed=None):
        return self.values | (typed or {}) | self.own


@dataclass
class Form:
    id: str
    address: str
    posts: bool
    source: str
    values: dict[str, list[str]] = field(default_factory=dict)


class Forms(HTMLParser):
    """`buttons` are those that post, with the values that their forms start with.

    `elements` are the page's tags in order, each with its attributes.
    """

    def __init__(self, html, address=""):
        super().__init__()
        self.address, self.buttons, self.links, self.forms, self.elements = address, [], [], [], []
        self.form = self.button = self.control = None
        self.feed(html)

    def button_called(self, label):
        return next(button for button in self.buttons if button.label == label)

    def values_of(self, form_id):
        return next((form.values for form in self.forms if form.id == form_id), {})

    def handle_starttag(self, tag, attrs):
        marks = dict(attrs)
        self.elements.append((tag, marks))
        if tag == "a" and marks.get("href"):
            self.links.append(urljoin(self.address, marks["href"]))
        elif tag == "form":
            address = urljoin(self.address, marks.get("action", ""))
            posts = marks.get("method", "").lower() == "post"
            self.form = Form(marks.get("id", ""), address, posts, marks.get("data-source", ""))
            self.forms.append(self.form)
        elif self.form and "disabled" not in marks:
            self.note_control(tag, marks)

    def note_control(self, tag, marks):
        name, kind, values = marks.get("name"), marks.get("type"), self.form.values
        posts = marks["formmethod"] == "post" if "formmethod" in marks else self.form.posts
        if tag == "button" and kind in (None, "submit") and posts:
            address = urljoin(self.address, marks.get("formaction", self.form.address))
            own = {name: [marks.get("value", "")]} if name else {}
            self.button = Button("", self.form.source, address, values, own)
            self.buttons.append(self.button)
        elif tag in ("select", "textarea") and name:
            self.control = (tag, values.setdefault(name, []))
            self.control[1].append(None if tag == "select" else "")
        elif tag == "option" and self.control:
            if self.control[1][-1] is None or "selected" in marks:
                self.control[1][-1] = marks["value"]
        elif tag == "input" and name and kind != "file":
            tickable = kind in ("radio", "checkbox")
            if not tickable or "checked" in marks:
                values.setdefault(name, []).append(marks.get("value", "on" if tickable else ""))

    def handle_data(self, data):
        if self.button:
            self.button.label = " ".join(f"{self.button.label} {data}".split())
        elif self.control and self.control[0] == "textarea":
            self.control[1][-1] += data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        elif tag == "button":
            self.button = None
        elif tag in ("select", "textarea"):
            self.control = None
