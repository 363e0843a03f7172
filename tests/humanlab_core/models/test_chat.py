"""The official client, against a stand-in server that gives the protocol's replies and errors."""

import base64
import io
import json
import signal
import socket
import subprocess
import sys
from collections import Counter
from threading import Barrier, Event

import pytest
from PIL import Image

from humanlab import replay
from humanlab.replaying import replay_recording
from humanlab_core.errors import InputError
from humanlab_core.models.endpoint import Chat
from tests.support.chat_server import (
    chat_server,
    completion,
    error,
    first_group,
    has_pictures,
    parts_of,
    text_of,
)
from tests.support.site import Site

KEY = "sk-a-made-up-key"


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.chdir(tmp_path)
    with chat_server() as running:
        yield running


def few(recording, *tasks):
    blocks = [block for task in tasks for block in recording.blocks_of(task)[:3]]
    return recording.of_blocks((b, range(b.rows.start, b.rows.stop)) for b in blocks)


@pytest.fixture
def words(recording):
    return few(recording, "SWD")


def run(recording, server, **settings):
    return replay_recording(recording, Chat("m", server.url, **{"retries": 0} | settings))


def test_each_question_is_a_conversation_of_its_own_and_is_kept(words, server, capsys):
    def answer(body):
        if len(server.bodies) == 1:
            said.append(capsys.readouterr().err)
        return first_group(body)

    said, server.answer = [], answer
    found, asked = run(words, server, concurrency=1, max_tokens=5), len(words.students)
    assert said[0].startswith(f"{asked} requests to send to m at {server.url}")
    assert [text_of(body) for body in server.bodies] == [
        each["prompt"] for each in found.details["exchanges"]
    ]
    assert len(server.bodies) == asked
    assert {(b["model"], b["temperature"], b["max_tokens"]) for b in server.bodies} == {("m", 0, 5)}
    for block in words.blocks:
        name, label = next(iter(block.labels_by_name.items()))
        assert set(found.answers.responses[block.rows]) == {label}
        assert found.details["exchanges"][block.rows.start]["reply"]["text"] == name


def test_unclear_cut_refused_and_filtered_replies_are_unanswered(words, server):
    replies = [
        *(completion("Group A: joy, love"), completion("A", "length"), completion(None)),
        error(400, "Filtered", "content_filter"),
    ]
    server.answer = lambda body: replies.pop() if replies else first_group(body)
    found = run(words, server, concurrency=1)
    assert found.unanswered == 4
    assert len(found.trials) == len(words.students) - 4
    assert "1 of them cut short" in found.notes[1]


def test_a_run_stops_early_if_thoughts_use_up_the_tokens(recording, server):
    many = few(recording, "SWD", "SWS", "RW")
    server.answer = lambda body: completion(None, "length")
    with pytest.raises(InputError, match=r"10 of 10 replies were cut short.*higher --max-tokens"):
        run(many, server, concurrency=1, max_tokens=5)
    assert len(server.bodies) == 10 < len(many.students)
    server.answer = first_group
    assert run(many, server, max_tokens=500).unanswered == 0


def test_concurrency_is_used_and_bounded(words, server):
    three = Barrier(3)

    def answer(body):
        if len(server.bodies) <= 3:
            three.wait(60)
        return first_group(body)

    server.answer = answer
    run(words, server, concurrency=3)
    assert server.most_at_once == 3


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (error(401, f"Incorrect API key: {KEY[:9]}***"), "refused the key in OPENAI_API_KEY"),
        (error(403, f"No access for {KEY}"), r"refused access \(403: No access for \[key\]\)"),
        (error(404, "No such model", "model_not_found"), "no model m .404: No such model"),
        (error(400, "Too long\x1b[2J", "context_length_exceeded"), r"rejected.*Too long \[2J"),
        (error(429, "Slow down", "rate_limit_exceeded"), "rate limit"),
        (error(429, "Check your plan", "insufficient_quota"), "quota .429: Check your plan"),
        (error(500, "Oops"), "failed .500: Oops.. Try again later"),
        (error(503, "Overloaded"), "failed .503: Overloaded"),
        ((200, "<html>Welcome</html>"), "not as a chat endpoint does"),
        ((200, {"choices": []}), "not as a chat endpoint does"),
        (completion([1]), "not as a chat endpoint does"),
    ],
)
def test_a_failure_is_explained_and_nothing_is_asked_twice(words, server, failure, message):
    server.answer = lambda body: first_group(body) if len(server.bodies) <= 4 else failure
    with pytest.raises(InputError, match=message) as raised:
        run(words, server, concurrency=1)
    assert raised.match(f"4 of {len(words.students)} replies are kept in release-m.replies.jsonl")
    assert KEY[:9] not in str(raised.value)
    assert len(server.bodies) == 5
    server.answer = first_group
    assert run(words, server).unanswered == 0
    assert len(server.bodies) == len(words.students) + 1


def test_a_passing_rate_limit_is_waited_out(words, server):
    server.answer = lambda body: error(429, "") if len(server.bodies) == 2 else first_group(body)
    assert run(words, server, concurrency=1, retries=1).unanswered == 0


def test_a_reasoning_model_is_asked_as_it_demands_and_the_result_says_so(words, server):
    def answer(body):
        if "max_tokens" in body:
            return error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        if body.get("temperature", 1) != 1:
            return error(400, "Unsupported value: 'temperature'. Only the default is supported.")
        return first_group(body)

    server.answer = answer
    for _ in "asked", "read from the log":
        found = run(words, server, max_tokens=500, concurrency=1)
        assert (found.unanswered, found.details["settings"]["temperature"]) == (0, None)
        assert found.notes == ["m refuses a temperature of 0, so it used its own."]
        assert len(server.bodies) == len(words.students) + 2
    assert server.bodies[-1]["max_completion_tokens"] == 500
    with pytest.raises(InputError, match="temperature"):  # one that she chose is never dropped
        run(words, server, temperature=0.5)


def in_mid_reply(**fault):
    _, body = completion("", "error")
    body["choices"][0] |= fault
    return body


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"error": {"code": 429, "message": "Busy upstream"}}, "429: Busy upstream"),
        (in_mid_reply(error={"code": "server_error", "message": "Gone"}), "502: Gone"),
        (in_mid_reply(), "502: failed in mid-reply"),
    ],
)
def test_an_error_in_a_200_is_retried_and_never_logged(words, server, body, said):
    failure = 200, body, {"retry-after-ms": "1"}
    server.answer = lambda asked: failure if len(server.bodies) < 3 else first_group(asked)
    with pytest.raises(InputError, match=said):
        run(words, server, concurrency=1)
    assert run(words, server, concurrency=1, retries=1).unanswered == 0


def test_a_failure_in_a_stored_log_is_asked_again(words, server, tmp_path):
    run(words, server)
    [log] = tmp_path.iterdir()
    log.write_text(log.read_text().replace('"stop"', '"error"', 1))
    run(words, server)
    assert len(server.bodies) == len(words.students) + 1


def test_content_may_be_a_list_of_parts(words, server):
    def answer(body):
        name = first_group(body)[1]["choices"][0]["message"]["content"]
        thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
        texts = [{"type": "text", "text": text} for text in ("Group ", name)]
        return completion([thought, *texts])

    server.answer = answer
    assert run(words, server).unanswered == 0


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_this_computer_is_asked_directly_whatever_the_proxy(words, server, monkeypatch, host):
    with chat_server() as proxy:
        for name in "no_proxy", "NO_PROXY", "http_proxy":
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        server.url = server.url.replace("127.0.0.1", host)
        assert run(words, server).unanswered == 0
    assert proxy.keys == set()


def test_a_time_out_and_a_wrong_address_are_explained(words, server):
    over = Event()
    server.answer = lambda body: over.wait(60) and first_group(body)
    with pytest.raises(InputError, match=r"timed out, after 0\.1 s\. Raise --timeout"):
        run(words, server, timeout=0.1, concurrency=1)
    over.set()
    with pytest.raises(InputError, match="usually ends in /v1"):
        replay_recording(words, Chat("m", server.url.removesuffix("/v1")))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        with pytest.raises(InputError, match=r"Cannot reach .* Check --base-url"):
            run(words, server)


def test_nothing_goes_to_an_address_that_was_not_named(words, old_export, server, monkeypatch):
    with chat_server() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        with pytest.raises(InputError, match=r"needs --base-url.*no default"):
            replay(old_export, "chat:m")
        server.answer = lambda body: (307, {}, {"Location": f"{other.url}/chat/completions"})
        with pytest.raises(InputError, match="redirects elsewhere"):
            run(words, server)
    assert other.bodies == []


@pytest.mark.parametrize(
    "address", ["127.0.0.1:1", "ftp://127.0.0.1", "http://", "http://me:secret@127.0.0.1/v1"]
)
def test_a_faulty_address_is_refused_and_not_repeated(address):
    with pytest.raises(InputError, match="--base-url must") as raised:
        Chat("m", address)
    assert "secret" not in str(raised.value)


def test_the_key_is_sent_and_never_kept(words, server, tmp_path, capsys):
    server.answer = lambda body: completion(f"Your key is {KEY}")
    found = run(words, server)
    assert server.keys == {f"Bearer {KEY}"}
    [log] = tmp_path.iterdir()
    assert KEY not in json.dumps(found.as_dict()) + log.read_text() + "".join(capsys.readouterr())


def test_the_log_survives_a_crash_and_belongs_to_its_settings(words, server, tmp_path):
    log, asked = tmp_path / "mine.jsonl", len(words.students)
    first = run(words, server, log=log)
    log.write_bytes(log.read_bytes()[:-20])
    for _ in range(2):
        assert run(words, server, log=log).as_dict() == first.as_dict()
        assert len(server.bodies) == asked + 1
    run(words, server, log=log, temperature=1)
    assert len(server.bodies) == 2 * asked + 1
    log.write_text("\nmy thesis")
    with pytest.raises(InputError, match="not a file of replies"):
        run(words, server, log=log)


@pytest.mark.slow
def test_ctrl_c_keeps_the_replies_on_their_way(old_export, recording, server, tmp_path):
    site = Site(tmp_path)
    options = ["--learner", "chat:m", "--base-url", server.url, "--tasks", "RW"]

    def answer(body):
        if len(server.bodies) == 3:
            child.send_signal(signal.SIGINT)
            stopping.wait(60)
        return first_group(body)

    stopping, server.answer = Event(), answer
    command = site.command("replay", old_export, *options, "--concurrency", 1)
    with subprocess.Popen(
        command,
        env=site.environment,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job ignores Ctrl-C, and so would its child.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert "requests to send" in child.stderr.readline()
        assert "Stopping" in child.stderr.readline()
        stopping.set()
        assert child.stderr.read().startswith("3 of")
    assert child.returncode == 130
    found = run(recording.only(["RW"]), server)
    prompts = Counter(each["prompt"] for each in found.details["exchanges"])
    assert Counter(map(text_of, server.bodies)) == prompts


def test_pictures_go_as_the_images_that_the_student_saw(recording, server):
    shapes = few(recording, "SSS")
    assert run(shapes, server, concurrency=1).unanswered == 0
    sent = []
    for body in server.bodies:
        assert ".webp" not in text_of(body)
        urls = [part["image_url"]["url"] for part in parts_of(body) if "image_url" in part]
        files = [base64.b64decode(url.removeprefix("data:image/png;base64,")) for url in urls]
        sent.append([Image.open(io.BytesIO(file)).tobytes() for file in files])
    block = shapes.blocks[0]
    labelled = list(zip(*block.studied.examples.values(), strict=True))
    shown = [
        item for want in block.labels_by_name.values() for item, its in labelled if its == want
    ]
    files = map(shapes.picture, [*shown, block.questions[0]])
    assert [Image.open(io.BytesIO(file)).tobytes() for file in files] in sent


def refusing(body):
    return error(400, "Invalid content type.") if has_pictures(body) else first_group(body)


def dropping(body):
    return completion("A", prompt_tokens=30 + len(text_of(body)) // 4)


@pytest.mark.parametrize(("answer", "why"), [(refusing, "Invalid content"), (dropping, "dropped")])
def test_a_model_that_takes_no_pictures_skips_those_tasks(recording, server, answer, why):
    server.answer = answer
    found = run(few(recording, "SSS", "SWD", "RS", "DARK"), server)
    assert sum(map(has_pictures, server.bodies)) == 1
    assert not found.answers.responses[~found.recording.rows_of("SWD")].any()
    assert "Skipped DARK: the export lacks its pictures" in found.notes[1]
    assert "Skipped SSS and RS: the model does not take the pictures" in found.notes[2]
    assert why in found.notes[2]


def test_pictures_that_take_few_tokens_are_still_sent(recording, server):
    def answer(body):
        pictures = sum("image_url" in part for part in parts_of(body))
        return completion("A", prompt_tokens=30 + len(text_of(body)) // 4 + 16 * pictures)

    server.answer, shapes = answer, few(recording, "SSS")
    assert len(run(shapes, server).details["exchanges"]) == len(shapes.students)


def test_without_the_extra_it_says_what_to_install(words, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(InputError, match="pip install openai"):
        run(words, server)
