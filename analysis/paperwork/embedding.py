"""Makes an inert copy of a student's page, so that many can share one document."""

from html import escape
from html.parser import HTMLParser

from django.utils.safestring import SafeString

ID_ATTRIBUTES = {"id", "for", "aria-describedby", "aria-labelledby"}
LIVE_ATTRIBUTES = {"action", "method", "href", "rel", "name", "required", "role", "autofocus"}
CONTROLS = {"input", "textarea", "button", "select"}
HEADING_LEVELS = {"h1": "4", "h2": "5"}  # beneath the document's own h1 to h3


class InertCopy(HTMLParser):
    """Keeps what is inside <main>, with its ids made unique and nothing left to press."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self.prefix, self.inside = prefix, False
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "main":
            self.inside = True
        elif self.inside and ("type", "hidden") not in attrs:
            kept = self.attributes(tag, attrs).items()
            written = "".join(f' {name}="{escape(value)}"' for name, value in kept)
            self.parts.append(f"<{tag}{written}>")

    def attributes(self, tag: str, attrs: list[tuple[str, str | None]]) -> dict[str, str]:
        kept = {
            name: value or ""
            for name, value in attrs
            if name not in LIVE_ATTRIBUTES and not name.startswith("data-")
        }
        for name in ID_ATTRIBUTES & kept.keys():
            kept[name] = " ".join(f"{self.prefix}-{target}" for target in kept[name].split())
        if tag in CONTROLS:
            kept["disabled"] = ""
        elif tag in HEADING_LEVELS:
            kept |= {"role": "heading", "aria-level": HEADING_LEVELS[tag]}
        return kept

    def handle_endtag(self, tag: str) -> None:
        if tag == "main":
            self.inside = False
        elif self.inside:
            self.parts.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        if self.inside:
            self.parts.append(escape(data, quote=False))


def still(page: str, prefix: str, *, unfolded: bool = False) -> SafeString:
    """`page` is one that humanlab rendered itself. `unfolded` opens what a student can open."""
    parser = InertCopy(prefix)
    parser.feed(page)
    parser.close()
    html = "".join(parser.parts)
    return SafeString(html.replace("<details>", "<details open>") if unfolded else html)
