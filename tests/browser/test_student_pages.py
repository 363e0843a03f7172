"""What only a real browser shows: clocks, history, pictures and a bad network."""

import re

import pytest
from playwright.sync_api import expect

from questionnaire.models import Block, Participant, Study
from questionnaire.studies import editing
from tests.support.phones import PATIENCE_MS, PHONE, Phone, WithClock, pass_on_the_server


def test_it_works_with_cookies_and_storage_blocked_and_moves_by_code(phone_at, new_context):
    phone = phone_at("consent", rademacher=[])
    phone.page.add_init_script(
        "Object.defineProperty(window, 'sessionStorage', {get() { throw new Error('blocked') }})"
    )
    phone.page.reload()
    phone.go_to("instructions").page.context.clear_cookies()
    phone.go_to("classify")
    other = Phone(new_context(**PHONE), phone.page.url.partition("/s/")[0])
    other.page.get_by_label("Your code").fill(phone.page.locator("footer .code").inner_text())
    other.page.keyboard.press("Enter")
    other.wait_for("classify").go_to("done")
    assert Participant.objects.get().finished_at


def test_a_double_tap_on_consent_makes_one_student(phone_at):
    phone = phone_at("consent", rademacher=[])
    phone.page.evaluate("const b = document.querySelector('#step button'); b.click(); b.click()")
    phone.wait_for("instructions")
    assert Participant.objects.count() == 1


def test_a_reload_keeps_the_deadline_and_what_was_typed(phone_at):
    phone = phone_at("study")
    examples = phone.examples()
    pass_on_the_server(60)
    phone.page.reload()
    expect(phone.page.locator("#clock")).to_have_text(re.compile(r"^(1:00|0:[345]\d)$"))
    assert phone.examples() == examples
    phone.go_to("describe").page.get_by_role("textbox").fill("half a thought")
    phone.page.reload()
    expect(phone.page.get_by_role("textbox")).to_have_value("half a thought")


def test_a_reload_keeps_an_answer_that_was_refused(phone_at):
    page = phone_at("filler").page
    boxes = page.locator(".sums input")
    typed = ["abc", *["12"] * (boxes.count() - 1)]
    for box, text in zip(boxes.all(), typed, strict=True):
        box.fill(text)
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("Check what is marked")
    page.reload()
    for box, text in zip(boxes.all(), typed, strict=True):
        expect(box).to_have_value(text)


@pytest.mark.parametrize("script", [True, False])
def test_back_never_shows_the_examples_again(phone_at, script):
    phone = phone_at("instructions", {"java_script_enabled": script}).go_to("study")
    phone.page.goto(phone.page.url + "?again")  # leaves the examples behind in the page cache
    phone.go_to("classify")
    for _ in range(3):
        phone.page.go_back(wait_until="commit")
        if phone.page.url == "about:blank":
            break
        phone.wait_for("classify")
        assert phone.examples() == []


def test_a_hidden_tab_and_a_wrong_phone_clock_change_nothing(phone_at):
    phone = phone_at("ready", finish_early=False)
    phone.page.clock.install(time=phone.page.evaluate("Date.now()") / 1000 + 600)
    phone.page.reload()
    phone.go_to("study")
    expect(phone.page.locator("#clock")).to_have_text(re.compile(r"^(2:00|1:[345]\d)$"))
    phone.set_hidden(True)
    pass_on_the_server(180)
    # As in a sleeping phone: the time of day moves on, and no timer fires.
    phone.page.clock.set_system_time(phone.page.evaluate("Date.now()") / 1000 + 180)
    phone.set_hidden(False)
    assert phone.examples() == []
    phone.wait_for("filler")
    block = Block.objects.get()
    assert block.study_seconds == 120
    assert 180 <= block.hidden_seconds < 210
    assert 90 < block.study_hidden_seconds <= 120


def test_two_tabs_at_the_deadline_advance_once(phone_at):
    phone = phone_at("study", manner=WithClock, finish_early=False)
    other = Phone(phone.page.context, phone.page.url)
    pass_on_the_server(120)
    phone.page.clock.fast_forward(120_000)
    phone.wait_for("filler")
    other.wait_for("filler")
    assert Participant.objects.get().step == 3


def test_the_screen_is_kept_awake_while_studying(phone_at):
    phone = phone_at("consent", rademacher=[])
    phone.page.evaluate(
        """() => { navigator.wakeLock.request = async (kind) => {
            window.held = kind;
            return {release() { window.held = null }};
        }}"""
    )
    expect(phone.go_to("ready").page.get_by_text("keep your screen awake")).to_be_visible()
    waiting = []
    phone.page.route("**/s/*", lambda route: waiting.append(route), times=1)
    with phone.page.expect_request("**/s/*"):
        phone.fill_in().press_on()
    assert phone.page.evaluate("window.held") == "screen"  # WebKit needs it asked at the tap
    phone.first_of(waiting).continue_()
    assert phone.wait_for("study").page.evaluate("window.held") == "screen"
    assert phone.go_to("filler").page.evaluate("window.held") is None


def test_with_no_wake_lock_a_silent_video_plays_while_studying(phone_at):
    phone = phone_at("ready")
    page, video = phone.page, phone.page.locator("video")
    page.evaluate("delete Navigator.prototype.wakeLock")  # as on plain HTTP
    phone.go_to("study")
    expect(video).to_have_js_property("paused", False)
    expect(video).to_have_js_property("duration", 10)
    expect(video).to_have_js_property("muted", False)  # or Safari would sleep
    video.evaluate("video => { video.currentTime = 8 }")
    page.evaluate(
        """() => new Promise(wound => {
            const video = document.querySelector("video");
            setInterval(() => video.currentTime < 5 && wound(), 20);
            setTimeout(wound, 5000);
        })"""
    )
    assert video.evaluate("video => video.currentTime") < 5
    phone.go_to("filler")
    expect(video).to_have_js_property("paused", True)


def test_the_examples_vanish_on_time_when_the_server_is_slow(phone_at):
    phone = phone_at("study", manner=WithClock, finish_early=False)
    held = []
    phone.page.route("**/s/*", lambda route: held.append(route))
    pass_on_the_server(120)
    with phone.page.expect_request("**/s/*"):
        phone.page.clock.fast_forward(120_000)
    phone.page.clock.fast_forward(3000)
    expect(phone.page.get_by_text("Waiting for the connection")).to_be_visible()
    assert (phone.step, phone.examples()) == ("study", [])
    phone.first_of(held).continue_()
    phone.wait_for("filler")


@pytest.mark.parametrize("trouble", ["fails", "crawls"])
def test_the_clock_cannot_start_until_every_picture_is_decoded(phone_at, trouble):
    phone = phone_at("instructions", manner=WithClock, sizes=[25])
    fault = (lambda route: route.abort()) if trouble == "fails" else (lambda route: None)
    phone.page.route("**/*.webp", fault)
    start = phone.go_to("ready").page.get_by_role("button", name="Show the examples")
    retry = phone.page.get_by_role("button", name="Try again")
    phone.page.clock.fast_forward(8000)
    expect(retry).to_be_visible()
    expect(start).to_be_disabled()
    if trouble == "fails":  # a picture that was refused is asked for again, with no press
        phone.page.unroute("**/*.webp")
    else:
        phone.page.route("**/*.webp", lambda route: route.continue_())
        retry.click()
    expect(start).to_be_enabled(timeout=30_000)
    phone.go_to("study")
    expect(phone.page.locator("img")).to_have_count(24)
    phone.page.evaluate("Promise.all([...document.images].map(picture => picture.decode()))")


def test_an_answer_given_offline_is_kept_and_sent(phone_at):
    phone = phone_at("describe")
    phone.page.clock.install()
    phone.page.context.set_offline(True)
    phone.fill_in(description="perché sì").press_on()
    expect(phone.page.get_by_role("status")).to_contain_text("Your answer is safe")
    phone.page.clock.run_for(60_000)
    phone.page.context.clear_cookies()  # nothing ties a student to a cookie or a network address
    phone.page.context.set_offline(False)
    phone.wait_for("ready")
    assert Block.objects.get(position=0).description == "perché sì"


def test_no_completion_code_until_the_last_answer_is_stored(phone_at):
    phone = phone_at("describe", rademacher=[], completion_url="https://lab.example/?cc=C0DE42")
    phone.page.route("**/s/*", lambda route: route.abort())
    phone.fill_in().press_on()
    expect(phone.page.get_by_role("status")).to_contain_text("Your answer is safe")
    assert "C0DE42" not in phone.page.content()
    assert Participant.objects.get().finished_at is None
    phone.page.unroute("**/s/*")
    phone.page.reload()  # the answer survives even this
    expect(phone.wait_for("done").page.get_by_text("C0DE42")).to_be_visible()


def test_a_reply_lost_with_the_examples_in_it_spoils_the_block(phone_at):
    phone = phone_at("ready")

    def lose_the_reply(route):
        route.fetch()
        pass_on_the_server(60)
        route.abort()

    phone.page.route("**/s/*", lose_the_reply, times=1)
    phone.go_to("study")
    assert Block.objects.get().spoilt


@pytest.mark.parametrize("script", [True, False])
def test_another_answer_from_a_stale_device_is_said_to_be_unsaved(phone_at, new_context, script):
    stale = phone_at("describe", {"java_script_enabled": script})
    same, first = (Phone(new_context(**PHONE), stale.page.url) for _ in range(2))
    first.go_to("ready", description="the first")
    expect(same.go_to("ready", description="the first").page.get_by_role("alert")).to_have_count(0)
    stale.go_to("ready", description="the second")
    expect(stale.page.get_by_role("alert")).to_contain_text("was not saved")
    assert Block.objects.get(position=0).description == "the first"
    expect(stale.go_to("study").page.get_by_role("alert")).to_have_count(0)


def test_a_description_of_over_a_megabyte_is_refused_and_kept(phone_at):
    phone = phone_at("describe").fill_in()
    page, box = phone.page, phone.page.locator("textarea")
    # As `humanlab serve` does, and the tests' server does not.
    page.route(
        "**/s/*",
        lambda r: r.fulfill(status=413) if len(r.request.post_data) > 2**20 else r.continue_(),
    )
    box.evaluate("box => { box.value = 'é'.repeat(200_000) }")
    phone.press_on()
    expect(page.get_by_text("shorten this to 2000")).to_be_visible(timeout=PATIENCE_MS)
    assert box.evaluate("box => box.value.length") == 200_000
    box.evaluate("box => { box.value = '' }")
    phone.go_to("ready", description="shorter")
    assert Block.objects.get(position=0).description == "shorter"


def test_italian_in_an_english_browser(phone_at):
    phone = phone_at("study", {"locale": "en-GB"}, language="it", tasks=["SWD"])
    assert phone.page.locator("html").get_attribute("lang") == "it"
    assert phone.page.locator("h1").inner_text() == "Studia gli esempi"
    expect(phone.page.locator("h2 [translate=no]")).to_have_text(["A", "B"])
    for step in ("study", "classify"):
        items = phone.go_to(step).page.locator("[data-item]")
        assert items.evaluate_all("items => items.map(item => item.translate)")[0] is False


def test_a_whole_questionnaire_by_keyboard_at_double_zoom(phone_at):
    half_a_laptop = {"viewport": {"width": 640, "height": 360}, "is_mobile": False}
    phone = phone_at("consent", half_a_laptop, sizes=[3], rademacher=[])
    keys = phone.page.keyboard
    while (step := phone.step) != "done":
        assert phone.page.evaluate("document.documentElement.scrollWidth") <= 640
        expect(phone.page.locator("#step button")).to_be_enabled()
        keys.press("Tab")
        while (focus := phone.page.evaluate("document.activeElement.type")) != "submit":
            keys.press("Space" if focus == "radio" else "7")
            keys.press("Tab")
        keys.press("Enter")
        phone.leave(step)
    assert [block.sum_answers for block in Block.objects.all()] == [[7, 7]]


def tap_twice(phone, next_step, target):
    """The second tap comes 400 ms into the next page, however slow this machine is."""
    page = phone.page
    phone.fill_in().press_on()
    phone.wait_for(next_step)
    page.evaluate(
        """() => {
            const main = document.querySelector("main");
            main.style.animationName = "none";
            main.getAnimations();
            main.style.animationName = "";
            for (const guard of main.getAnimations()) guard.pause(), (guard.currentTime = 400);
        }"""
    )
    box = page.locator(target).first.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize("script", [True, False])
def test_a_second_tap_does_nothing_on_the_next_page(phone_at, script):
    phone = phone_at(
        "consent", {"java_script_enabled": script}, sizes=[3], tasks=["SWS"], probes=10
    )
    posts = []
    phone.page.on("request", lambda request: request.method == "POST" and posts.append(request))
    for step in ("instructions", "ready", "study", "filler"):
        tap_twice(phone, step, "#step button")
        phone.page.reload()
        assert phone.step == step
    tap_twice(phone, "classify", ".choices input")
    assert phone.page.locator("input:checked").count() == 0
    assert len(posts) == 5


@pytest.mark.parametrize("script", [True, False])
def test_an_answer_just_after_closing_is_said_to_be_unsaved_and_is_kept(phone_at, script):
    phone = phone_at("describe", {"java_script_enabled": script}, manner=WithClock)
    editing.set_state(Study.objects.get(), "closed", by="test")
    phone.fill_in(description="just too late").press_on()
    expect(phone.wait_for("closed").page.get_by_text("is not saved")).to_be_visible()
    phone.page.reload()
    expect(phone.page.get_by_text("is not saved")).to_be_visible()
    assert Block.objects.get().description == ""
    editing.set_state(Study.objects.get(), "open", by="test")
    if script:
        phone.page.clock.fast_forward(5000)
    else:
        phone.page.get_by_role("button", name="Send again").click()
    phone.wait_for("ready")
    assert Block.objects.get(position=0).description == "just too late"


def test_the_join_page_notices_that_the_study_has_opened(phone_at):
    phone = phone_at("closed", manner=WithClock, state="closed").wait_for("closed")
    editing.set_state(Study.objects.get(), "open", by="test")
    phone.page.clock.fast_forward(5000)
    expect(phone.page.get_by_role("button", name="I agree")).to_be_visible(timeout=PATIENCE_MS)
    assert not Participant.objects.exists()
    phone.go_to("instructions")
