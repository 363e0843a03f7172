"""Items and users' texts look as they were meant to, on any screen."""

from io import BytesIO

import pytest
from PIL import Image, ImageOps, ImageStat
from playwright.sync_api import expect

from tests.support.phones import Phone
from tests.support.sitting import move, seat

pytestmark = pytest.mark.slow

SCREENS = {"phone": (360, 640), "tablet": (768, 950), "laptop": (1366, 640), "desk": (1440, 790)}
HEBREW = "Zoom נא לסגור את כל החלונות."  # starts with its one Latin word


def screen(name):
    width, height = SCREENS[name]
    return {"viewport": {"width": width, "height": height}, "is_mobile": name == "phone"}


def picture_size(page):
    box = page.locator("[data-item] img:visible").first.bounding_box()
    return round(box["width"]), round(box["height"])


@pytest.mark.parametrize("display", ["together", "one_by_one"])
def test_a_picture_has_one_size_in_all_of_a_block(phone_at, display):
    narrow = {"viewport": {"width": 390, "height": 664}}
    phone = phone_at("study", narrow, tasks=["SHJ2"], question_display=display)
    studied = picture_size(phone.page)
    assert picture_size(phone.go_to("classify").page) == studied
    phone.page.set_viewport_size({"width": 1440, "height": 790})
    phone.page.reload()
    assert picture_size(phone.page) == studied


def test_a_word_has_one_size_in_all_of_a_block(phone_at):
    phone = phone_at("study", tasks=["SWS"], question_display="one_by_one")
    word = phone.page.locator("[data-item] span").first
    studied = word.evaluate("word => getComputedStyle(word).fontSize")
    phone.go_to("classify")
    expect(word).to_have_css("font-size", studied)


@pytest.mark.parametrize(
    ("name", "least"), [("phone", 64), ("tablet", 88), ("laptop", 112), ("desk", 144)]
)
def test_25_examples_use_the_screen_and_fit_it(phone_at, name, least):
    page = phone_at("study", screen(name), sizes=[26]).page
    width, height = SCREENS[name]
    assert picture_size(page)[0] >= least
    assert page.locator("[data-category]").count() == 25
    box = page.locator("#examples").bounding_box()
    assert box["y"] + box["height"] <= height
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_forced_dark_mode_leaves_the_figures_as_they_are(
    make_study, live_server, new_context, launch_browser
):
    address = live_server.url + move(seat(make_study(tasks=["SHJ2"], sizes=[9])), "study").path

    def brightness(context):
        page = Phone(context, address).page
        expect(page.locator("img").first).to_be_visible()
        shots = [picture.screenshot() for picture in page.locator("img").all()]
        insides = [ImageOps.crop(Image.open(BytesIO(shot)).convert("L"), 6) for shot in shots]
        return [ImageStat.Stat(inside).mean[0] for inside in insides]

    with launch_browser(args=["--blink-settings=forceDarkModeEnabled=true"]) as darkening:
        for name in "phone", "desk":
            forced = brightness(darkening.new_context(**screen(name)))
            assert forced == pytest.approx(brightness(new_context(**screen(name))), abs=5)


def test_users_texts_run_in_the_direction_of_most_of_their_words(phone_at):
    choices = [HEBREW, "No"]
    phone = phone_at(
        "consent",
        title=HEBREW,
        consent=HEBREW,
        instructions=f"{HEBREW}\n\nThe word שלום is Hebrew.",
        checks=[{"text": HEBREW, "choices": choices, "answer": HEBREW, "explanation": HEBREW}],
        questions=[{"name": "hand", "kind": "choice", "text": HEBREW, "choices": choices}],
        debrief=HEBREW,
        rademacher=[],
    )

    def directions(text):
        found = phone.page.locator("main").get_by_text(text)
        return set(found.evaluate_all("all => all.map(each => getComputedStyle(each).direction)"))

    assert directions(HEBREW) == {"rtl"}
    phone.go_to("instructions")
    assert (directions(HEBREW), directions("The word")) == ({"rtl"}, {"ltr"})
    phone.go_to("check")
    assert directions(HEBREW) == {"rtl"}
    phone.page.get_by_role("radio").first.check()
    for step in "questions", "done":
        phone.go_to(step)
        assert directions(HEBREW) == {"rtl"}
