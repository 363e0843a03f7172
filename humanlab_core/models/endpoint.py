"""One question to an OpenAI-compatible chat endpoint, through the official client."""

import io
import json
import math
import os
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from PIL import Image

from humanlab_core.errors import InputError
from humanlab_core.loopback import is_loopback
from humanlab_core.models.wording import Prompt

KEY_VARIABLE = "OPENAI_API_KEY"
NO_KEY = "none"  # the client insists on one, and a local server wants none
SHORTEST_SECRET = 4
MOST_AT_ONCE = 64
LONGEST_QUOTE = 300
ABOUT_PICTURES = re.compile("image|vision|multi-?modal", re.I)


@dataclass(frozen=True)
class Chat:
    """A language model as a learner. Nothing is sent anywhere but to `base_url`.

    `temperature` and `max_tokens` go with each request; None leaves them to the server. So does a
    temperature of 0 that the model refuses. `timeout` is in seconds. `log` is the file of replies,
    by default named after the study and the model.
    """

    model: str
    base_url: str
    _: KW_ONLY
    temperature: float | None = 0
    max_tokens: int | None = None
    concurrency: int = 4
    timeout: float = 120
    retries: int = 3
    log: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise InputError("Name the language model, as in chat:MODEL.")
        _check_address(self.base_url)
        limits = {
            "temperature": (0, 2),
            "max_tokens": (1, math.inf),
            "concurrency": (1, MOST_AT_ONCE),
            "timeout": (0.01, 86_400),
            "retries": (0, 100),
        }
        for name, (low, high) in limits.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                span = f"from {low:g} to {high:g}" if high < math.inf else f"at least {low}"
                raise InputError(f"--{name.replace('_', '-')} must be {span}, not {value:g}.")

    @property
    def settings(self) -> dict[str, Any]:
        """All that decides a reply, beside the prompt."""
        return {
            "model": self.model,
            "base_url": self.base_url.rstrip("/"),
            "temperature": None if self.temperature is None else float(self.temperature),
            "max_tokens": self.max_tokens,
        }


def _check_address(address: str | None) -> None:
    example = "such as http://localhost:8000/v1"
    if not address:
        raise InputError(f"A language model needs --base-url, {example}. There is no default.")
    if set("@?#") & set(address):
        raise InputError(
            f"--base-url must hold no password or query, since it is kept with the result. "
            f"Put a key in {KEY_VARIABLE}."
        )
    try:
        parts = urlsplit(address)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not address.isprintable() or " " in address:
        raise InputError(f"--base-url must be a web address, {example}.")


class Reply(NamedTuple):
    """As the server gave it. `model` is the one that it says has answered."""

    text: str
    finish_reason: str | None = None
    model: str | None = None
    prompt_tokens: int | None = None
    temperature_refused: bool = False  # so the model used its own


class Rejected(InputError):
    """The server was reached, and would not take this request: perhaps for its pictures."""


class Endpoint:
    """Threads may share one. `picture` gives the file of each picture in a prompt."""

    def __init__(self, chat: Chat, picture: Callable[[str], bytes | None]) -> None:
        try:
            import openai
        except ModuleNotFoundError as error:
            raise InputError(
                "A language model needs the `chat` extra. Run: pip install openai"
            ) from error
        self.chat, self.key = chat, os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch("[!-~]*", self.key):
            raise InputError(f"{KEY_VARIABLE} holds a space or an unusual character. Set it again.")
        address = urlsplit(chat.base_url)
        # Otherwise HTTP_PROXY would get the prompts and the key that are meant for this computer.
        direct = {f"all://{address.netloc}": None} if is_loopback(address.hostname or "") else {}
        self.client = openai.OpenAI(
            base_url=chat.base_url,
            api_key=self.key or NO_KEY,
            timeout=chat.timeout,
            max_retries=chat.retries,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,  # the prompt goes to no address that the user did not name
                mounts=direct,
                event_hooks={"response": [_give_errors_their_status]},
            ),
        )
        given = {"temperature": chat.temperature, "max_tokens": chat.max_tokens}
        self.parameters = {name: value for name, value in given.items() if value is not None}
        self.as_url = cache(lambda name: _data_url(picture(name) or b""))

    def ask(self, prompt: Prompt) -> Reply:
        """In a conversation of its own."""
        import openai

        parts: Any = [
            {"type": "text", "text": part}
            if isinstance(part, str)
            else {"type": "image_url", "image_url": {"url": self.as_url(part.name)}}
            for part in prompt
            if not isinstance(part, str) or part.strip()  # some servers refuse an empty text
        ]
        content = parts if len(parts) > 1 else parts[0]["text"]
        sent: dict[str, Any] = self.parameters
        # No cause is chained to these errors: the server's words may repeat the key.
        try:
            completion = self.client.chat.completions.create(
                model=self.chat.model, messages=[{"role": "user", "content": content}], **sent
            )
            choice = completion.choices[0]
            return Reply(
                self.without_key(_text_of(choice.message.content) or choice.message.refusal or ""),
                "refusal" if choice.message.refusal else choice.finish_reason,
                completion.model,
                completion.usage.prompt_tokens if completion.usage else None,
                temperature_refused=self.chat.temperature == 0 and "temperature" not in sent,
            )
        except openai.APITimeoutError:
            raise InputError(
                f"{self.chat.base_url} timed out, after {self.chat.timeout:g} s. "
                "Raise --timeout, or lower --concurrency."
            ) from None
        except openai.APIConnectionError as error:
            raise InputError(
                f"Cannot reach {self.chat.base_url} ({self.quoted(error.__cause__ or error)}). "
                "Check --base-url, and that the server is running."
            ) from None
        except openai.APIStatusError as error:
            if error.code == "content_filter":  # it would refuse this prompt on every run
                return Reply("", error.code)
            fault = _error_in(error.body) or error.body
            said = str((fault.get("message") if isinstance(fault, dict) else None) or error.message)
            if error.status_code in (400, 422) and (acceptable := _amended(sent, said)) != sent:
                self.parameters = acceptable
                return self.ask(prompt)
            raise self.failure(error.status_code, self.quoted(said)) from None
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
            raise InputError(
                f"{self.chat.base_url} answered, but not as a chat endpoint does. "
                "Check --base-url, which usually ends in /v1."
            ) from None

    def failure(self, status: int, said: str) -> InputError:
        address, quote = self.chat.base_url, f"({status}: {said})"
        if status == 401:  # its message may give part of the key
            fault = "refused the key in" if self.key else "wants a key. Put it in"
            return InputError(f"{address} {fault} {KEY_VARIABLE} ({status}).")
        if status == 403:
            return InputError(
                f"{address} refused access {quote}. Check that the key in {KEY_VARIABLE} may use "
                f"{self.chat.model}."
            )
        if status == 429:
            return InputError(
                f"{address} has reached its rate limit or your quota {quote}. "
                "Wait, or lower --concurrency."
            )
        if status < 400:
            return InputError(f"{address} redirects elsewhere ({status}). Check --base-url.")
        if status in (400, 413, 415, 422) or ABOUT_PICTURES.search(said):
            return Rejected(f"{address} rejected the request {quote}.")
        if status in (404, 405):
            return InputError(
                f"{address} has no chat endpoint, or no model {self.chat.model} {quote}. "
                "Check the name, and --base-url, which usually ends in /v1."
            )
        return InputError(f"{address} failed {quote}. Try again later.")

    def quoted(self, said: object) -> str:
        """On one line, with nothing that a terminal would obey."""
        text = "".join(c if c.isprintable() else " " for c in self.without_key(str(said)))
        return " ".join(text.split())[:LONGEST_QUOTE]

    def without_key(self, text: str) -> str:
        # The method of `str` itself, so that content which is not text is an error.
        secret = self.key if len(self.key) >= SHORTEST_SECRET else "[key]"
        return str.replace(text, secret, "[key]")


def _amended(parameters: dict[str, Any], complaint: str) -> dict[str, Any]:
    """Reasoning models refuse a temperature of 0, and have another name for `max_tokens`."""
    amended = dict(parameters)
    if "temperature" in complaint.lower() and amended.get("temperature") == 0:
        del amended["temperature"]
    if "max_completion_tokens" in complaint and "max_tokens" in amended:
        amended["max_completion_tokens"] = amended.pop("max_tokens")
    return amended


def _error_in(body: Any) -> dict[str, Any] | None:
    """OpenRouter reports a failure that comes in mid-answer beside the choices, or in one."""
    with suppress(AttributeError, LookupError, TypeError):
        choice = (body.get("choices") or [{}])[0]
        error = body.get("error") or choice.get("error")
        if error or choice.get("finish_reason") == "error":
            return error if isinstance(error, dict) else {"message": error or "failed in mid-reply"}
    return None


def _give_errors_their_status(response: Any) -> None:
    """An error that came with status 200 is then retried and reported like any other."""
    with suppress(ValueError):
        if response.status_code == 200 and (error := _error_in(json.loads(response.read()))):
            response.status_code = error["code"] if error.get("code") in range(400, 600) else 502


def _text_of(content: Any) -> Any:
    """Mistral gives a list of parts, of which some are the model's thoughts."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return content


def _data_url(webp: bytes) -> str:
    """As PNG, which loses nothing. Several servers cannot read WebP."""
    png = io.BytesIO()
    Image.open(io.BytesIO(webp)).save(png, "PNG")
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
