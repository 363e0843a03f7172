"""What a language model is told, in the words of the student's pages, and what its reply means."""

import gettext
import re
from dataclasses import dataclass
from pathlib import Path

from humanlab_core.models.recording import Block

MARKUP = re.compile(r"<[^>]+>")
# The opening tag may be missing: DeepSeek's chat templates put it in the prompt.
THOUGHTS = re.compile(r".*(?:</think>|\[/THINK\])", re.S)
DECORATION = re.compile(r"[*_`\"“”«»()\[\]]|\B['‘]|['’]\B")
# All that may stand before the group, in each language. ITEM is what was asked about.
LEAD = (
    r"(?:(?:(?:the|my|la|die) )?(?:final )?(?:answer|risposta|respuesta|réponse|antwort)"
    r"(?: is| è| es| est| ist)? ?:? "
    r"|(?:(?:it|this|(?:the|this) (?:word|number|picture|item)(?: ITEM)?|ITEM) )?"
    r"(?:belongs (?:to|in)|goes in|is in|appartiene al|pertenece al|appartient au"
    r"|gehört (?:in|zur?)) "
    r"|ITEM ?: )?"
)


@dataclass(frozen=True)
class Picture:
    name: str


Prompt = list[str | Picture]


class Wording:
    """`locale` is the folder of humanlab's translations."""

    def __init__(self, language: str, locale: Path) -> None:
        self.catalogue = gettext.translation("django", locale, [language], fallback=True)

    def prompt(self, block: Block, question: str, *, pictures: bool, instructions: str) -> Prompt:
        """The sentences are the templates' own, but for the last, which stands for the buttons.

        Those on the clock, the sums and the phone are left out. `instructions` are the study's.
        """
        _, ngettext = self.catalogue.gettext, self.catalogue.ngettext
        names = dict(zip(("first", "second"), block.labels_by_name, strict=True))
        standard = [
            _("<b>Study</b> examples sorted into two groups. Try to learn what goes where."),
            _("<b>Sort</b> items into the two groups yourself."),
            _(
                "Work alone, and take no notes or screenshots. When you are unsure, give your "
                "best guess."
            ),
        ]
        ready = _(
            'You will see examples in two groups, <b translate="no">%(first)s</b> and '
            '<b translate="no">%(second)s</b>. Try to learn what goes in each.'
        )
        opening = [_plain("\n".join(standard)), instructions, _plain(ready) % names]
        parts: Prompt = ["\n\n".join(filter(None, opening))]

        def show(item: str) -> Prompt:
            return ["\n", Picture(item) if pictures else item]

        examples = block.studied.examples
        for name, label in block.labels_by_name.items():
            parts.append(f"\n\n{self.group(name)}")
            labelled = zip(examples["items"], examples["labels"], strict=True)
            shown = [part for item, its in labelled if its == label for part in show(item)]
            parts += shown or ["\n", _("No examples in this group.")]
        asked = ngettext("Which group does it belong to?", "Which group does each belong to?", 1)
        how = _("Reply with only the name of the group: %(first)s or %(second)s.") % names
        return _joined([*parts, f"\n\n{asked}", *show(question), f"\n\n{how}"])

    def group(self, name: str) -> str:
        _ = self.catalogue.gettext
        return _plain(_('Group <span translate="no">%(name)s</span>')) % {"name": name}

    def read(self, reply: str, block: Block, question: str) -> int:
        """1 or -1 if the whole reply plainly names one group, and otherwise 0."""
        thoughts = THOUGHTS.match(reply)
        text = " ".join(DECORATION.sub("", reply[thoughts.end() if thoughts else 0 :]).split())
        lead = LEAD.replace("ITEM", re.escape(question))
        for name, label in block.labels_by_name.items():
            ways = "|".join(map(re.escape, [name, f"group {name}", self.group(name)]))
            if re.fullmatch(f"{lead}(?:{ways})[.!]?", text, re.I):
                return label
        return 0


def as_text(prompt: Prompt) -> str:
    return "".join(part if isinstance(part, str) else f"[{part.name}]" for part in prompt)


def _plain(html: str) -> str:
    return MARKUP.sub("", html)


def _joined(parts: Prompt) -> Prompt:
    joined = parts[:1]
    for part in parts[1:]:
        if isinstance(part, str) and isinstance(last := joined[-1], str):
            joined[-1] = last + part
        else:
            joined.append(part)
    return joined
