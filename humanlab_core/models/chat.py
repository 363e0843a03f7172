"""A language model in the students' seats: every question, asked once, however often it stops."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np

from humanlab_core.errors import InputError
from humanlab_core.models.endpoint import Chat, Endpoint, Rejected
from humanlab_core.models.recording import Answers, Block, Progress, Recording
from humanlab_core.models.reply_log import Key, ReplyLog
from humanlab_core.models.wording import Prompt, Wording, as_text
from humanlab_core.phrases import counted, listed

CUT_SHORT = ("length", "model_length")  # the second is Mistral's
UNFINISHED = (*CUT_SHORT, "content_filter", "refusal")
# Text alone takes about this many tokens a character, with the server's own framing.
TOKENS_A_CHARACTER = (0.1, 0.8)
SHOWN_OF_A_REPLY = 60
REPLIES_TO_JUDGE = 10  # from this many on, a run stops if most were cut short


class Question(NamedTuple):
    block: Block
    row: int
    item: str
    prompt: Prompt
    key: Key

    @property
    def has_pictures(self) -> bool:
        return len(self.prompt) > 1


def refuse_if_most_are_cut(cut_short: Sequence[bool]) -> None:
    """Such replies are paid for and answer nothing."""
    if len(cut_short) >= REPLIES_TO_JUDGE and 2 * sum(cut_short) > len(cut_short):
        raise InputError(
            f"{sum(cut_short):,} of {len(cut_short):,} replies were cut short by the limit on "
            "tokens, which a reasoning model's thoughts use up too. Give a higher --max-tokens."
        )


class Interview:
    """Making one sends nothing. `locale` is the folder of translations; `say` tells the user."""

    def __init__(
        self, recording: Recording, chat: Chat, locale: Path, say: Callable[[str], object]
    ) -> None:
        self.recording, self.chat, self.say = recording, chat, say
        self.wording = Wording(recording.spec.language, locale)
        name = re.sub(r"[^\w.]+", "-", f"{recording.spec.slug}-{chat.model}")[:150]
        self.log = ReplyLog(Path(chat.log or f"{name}.replies.jsonl").expanduser(), chat.settings)
        self.lacking = list(filter(recording.lacks_pictures, recording.tasks))
        self.endpoint = Endpoint(chat, recording.picture)

    @cached_property
    def questions(self) -> list[Question]:
        return list(self._questions())

    def _questions(self) -> Iterator[Question]:
        seen: Counter[str] = Counter()
        for block in self.recording.blocks:
            if block.task in self.lacking:
                continue
            pictures = self.recording.domains[block.task].display == "picture"
            instructions = self.recording.instructions(block)
            for row, item in enumerate(block.questions, block.rows.start):
                prompt = self.wording.prompt(
                    block, item, pictures=pictures, instructions=instructions
                )
                text = as_text(prompt)
                yield Question(block, row, item, prompt, (text, seen[text]))
                seen[text] += 1

    @property
    def waiting(self) -> list[Question]:
        return [each for each in self.questions if each.key not in self.log.replies]

    @property
    def announcement(self) -> str:
        waiting = self.waiting
        pictures, known = sum(q.has_pictures for q in waiting), len(self.questions) - len(waiting)
        return (
            f"{counted(len(waiting), 'request')} to send to {self.chat.model} at "
            f"{self.chat.base_url}, {self.chat.concurrency} at a time"
            + (f", {pictures:,} of them with pictures" if pictures else "")
            + f". Replies are kept in {self.log.path}"
            + (f", which has the other {known:,}" if known else "")
            + "."
        )

    def run(self, progress: Progress) -> Answers:
        self.log.prepare()
        notes = [
            f"Skipped {task}: the export lacks its pictures. Export the study with --pictures."
            for task in self.lacking
        ]
        asked = [each for each in self.questions if not each.has_pictures]
        pictured = [each for each in self.questions if each.has_pictures]
        try:
            with self.endpoint.client:
                self._ask_all(asked, progress)
                if pictured and (why := self._why_no_pictures(pictured, progress)):
                    tasks = listed(dict.fromkeys(each.block.task for each in pictured))
                    notes.append(f"Skipped {tasks}: the model does not take the pictures. {why}")
                else:
                    self._ask_all(pictured, progress)
                    asked += pictured
        except (InputError, KeyboardInterrupt) as error:
            done = len(self.questions) - len(self.waiting)
            kept = (
                f"{done:,} of {len(self.questions):,} replies are kept in {self.log.path}. "
                "Run it again to carry on."
            )
            if isinstance(error, InputError):
                raise InputError(f"{error}\n{kept}" if done else str(error)) from None
            self.say(kept)
            raise
        if not asked:
            raise InputError(" ".join(notes))
        return self._answers(asked, notes)

    def _ask(self, prompt: Prompt, key: Key) -> None:
        if key not in self.log.replies:
            self.log.add(key, self.endpoint.ask(prompt))

    def _ask_all(self, questions: Sequence[Question], progress: Progress) -> None:
        """After a failure or Ctrl-C nothing more is sent, and replies on their way are kept."""
        stop = Event()
        cut_short: list[bool] = []

        def ask(question: Question) -> None:
            try:
                if not stop.is_set():
                    self._ask(question.prompt, question.key)
                    cut_short.append(self.log.replies[question.key].finish_reason in CUT_SHORT)
                    refuse_if_most_are_cut(cut_short)
            except BaseException:
                stop.set()
                raise

        waiting = [each for each in questions if each.key not in self.log.replies]
        with ThreadPoolExecutor(self.chat.concurrency) as pool:
            try:
                for finished in as_completed([pool.submit(ask, each) for each in waiting]):
                    finished.result()
                    progress(1)
            except KeyboardInterrupt:
                stop.set()
                self.say("Stopping, once the replies on their way have come.")
                raise
            finally:
                stop.set()

    def _why_no_pictures(self, questions: Sequence[Question], progress: Progress) -> str:
        """Empty if the model takes them. It is tried on the question that has the most."""
        trial = max(questions, key=lambda each: len(each.prompt))
        try:
            self._ask_all([trial], progress)
        except Rejected as error:
            return str(error)
        # Some servers drop pictures in silence, and the model answers all the same.
        text = "".join(part for part in trial.prompt if isinstance(part, str) and part.strip())
        tokens = self.log.replies[trial.key].prompt_tokens
        fewest, most = (share * len(text) for share in TOKENS_A_CHARACTER)
        if not isinstance(tokens, int) or not fewest < tokens < most:
            return ""
        # A line more costs fewer tokens than a picture. So without the pictures the count rises
        # only if they counted for nothing.
        control = f"{text}\n\n{text.splitlines()[-1]}"
        if (control, 0) not in self.log.replies:
            self.say("The server counted few tokens for the pictures. 1 more request checks why.")
        self._ask([control], (control, 0))
        without = self.log.replies[control, 0].prompt_tokens
        if isinstance(without, int) and without > tokens:
            return "The server dropped them: it counted tokens for the text alone."
        return ""

    def _answers(self, asked: Sequence[Question], notes: list[str]) -> Answers:
        responses, exchanges = np.zeros(len(self.recording.students), np.int8), []
        for question in sorted(asked, key=lambda each: each.row):
            reply = self.log.replies[question.key]
            if reply.finish_reason not in UNFINISHED:
                responses[question.row] = self.wording.read(
                    reply.text, question.block, question.item
                )
            exchanges.append(
                {"row": question.row, "prompt": question.key[0], "reply": reply._asdict()}
            )
        unclear = [self.log.replies[each.key] for each in asked if not responses[each.row]]
        if unclear:
            commonest, times = Counter(reply.text for reply in unclear).most_common(1)[0]
            cut = sum(reply.finish_reason in CUT_SHORT for reply in unclear)
            notes.append(
                f"Replies that were not plainly one group: {len(unclear):,} of {len(asked):,}"
                + (f", {cut:,} of them cut short by the limit on tokens" if cut else "")
                + f". The commonest, {counted(times, 'time')}, began "
                + f"{commonest[:SHOWN_OF_A_REPLY]!r}."
            )
        settings = self.chat.settings
        if any(self.log.replies[each.key].temperature_refused for each in asked):
            settings["temperature"] = None
            notes.append(f"{self.chat.model} refuses a temperature of 0, so it used its own.")
        details = {"settings": settings, "log": str(self.log.path)}
        return Answers(responses, notes, details | {"exchanges": exchanges})
