"""A short `class` and its reveal in Safari's engine and in Firefox, with real clicks and clocks."""

import pytest
from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from humanlab_core.design.spec import PRESETS
from questionnaire.models import Block
from tests.support import other_browsers
from tests.support.sitting import sit

pytestmark = pytest.mark.slow

# Shapes, words and random labels, once each.
SHORT = {"tasks": ["SSS", "SWS"], "rademacher_blocks": 1, "probes": 4, "study_seconds": 2}
DESCRIPTION = "perché <sì>"
# A new page or question takes no tap while it is animated.
READY = """const [element] = arguments;
    return element.getClientRects().length > 0 && !element.disabled
        && getComputedStyle(element).pointerEvents !== "none"
        && document.getAnimations().every(animation => animation.playState !== "running")"""
PICTURES_ARE_DRAWN = "return [...document.images].every(image => image.naturalWidth > 0)"
IS_TOO_WIDE = "return document.documentElement.scrollWidth > innerWidth"
SPILLS = """return [...document.querySelectorAll("[aria-current] :is(.body, .panel)")]
    .some(each => each.scrollHeight > each.clientHeight + 2)"""


class Tab:
    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script
        self.wait = WebDriverWait(browser, 60, 0.05, [StaleElementReferenceException])

    def until(self, script):
        return self.wait.until(lambda _: self.run(script), script)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def ready(self, selector):
        def first(_):
            return next((each for each in self.all(selector) if self.run(READY, each)), None)

        return self.wait.until(first, selector)

    def press(self, selector):
        """Gives its text. A click that the driver refuses has done nothing, and is tried again."""

        def pressed(_):
            element = self.ready(selector)
            text = element.text
            element.click()
            return [text]

        refusals = ElementNotInteractableException, ElementClickInterceptedException
        return WebDriverWait(self.browser, 60, 0.05, refusals).until(pressed, selector)[0]

    def next_step(self, after):
        """The examples go by themselves, so they are waited out."""
        return self.until(f"""const {{step}} = document.querySelector("main").dataset;
            return !["{after}", "study"].includes(step) && step""")


@pytest.fixture(params=["webkit", "firefox"])
def tab(request, live_server):
    with getattr(other_browsers, request.param)() as browser:
        yield Tab(browser)


def classify(tab):
    """Chooses the two groups by turns, and gives their names."""
    chosen = []
    for place in range(len(tab.all("fieldset[data-item]"))):
        label = f"fieldset:nth-of-type({place + 1}) label:nth-of-type({place % 2 + 1})"
        chosen.append(tab.press(label))
    assert tab.run(PICTURES_ARE_DRAWN)
    return chosen


def answer_everything(tab):
    step, choices = "consent", []
    tab.run("window.neverReloaded = true")
    while step != "done":
        if step == "filler":
            for box in tab.all("#step [inputmode=numeric]"):
                box.send_keys("42")
        elif step == "classify":
            choices.append(classify(tab))
        elif step == "describe":
            tab.ready("textarea").send_keys(DESCRIPTION)
            tab.press(".scale label:nth-of-type(3)")
        assert not tab.run(IS_TOO_WIDE), step
        tab.press("#step button.primary")
        step = tab.next_step(after=step)
    assert tab.run("return window.neverReloaded"), "The script gave way to plain forms."
    return choices


def stored_choices(block):
    names = {1: block.positive_name, -1: block.negative_name}
    return [names[label] for label in block.responses]


def test_a_class_and_its_reveal(tab, live_server, make_study, sign_in, client):
    study = make_study(**PRESETS["class"] | SHORT, preset="class", finish_early=False)
    classmates = [sit(study, seed) for seed in range(12)]
    browser = tab.browser
    browser.set_window_size(500, 800)  # Firefox's narrowest
    browser.get(live_server.url + study.join_path)
    choices = answer_everything(tab)

    blocks = Block.objects.exclude(participant__in=classmates).order_by("position")
    assert [stored_choices(block) for block in blocks] == choices
    assert len(choices) == 3
    assert [block.description for block in blocks].count(DESCRIPTION) == 2
    assert not tab.all("[data-result]")

    phone = browser.current_window_handle
    browser.switch_to.new_window("window")
    browser.set_window_size(1024, 768)
    sign_in(study)
    browser.get(f"{live_server.url}/sign-in/")
    browser.add_cookie({"name": "sessionid", "value": client.cookies["sessionid"].value})
    browser.get(f"{live_server.url}/studies/small/room/")
    tab.press("#to-reveal")
    tab.press("button#reveal")
    tab.ready("[data-slide][aria-current]")
    slides = tab.all("[data-slide]")
    assert len(slides) > 5
    tab.until(PICTURES_ARE_DRAWN)
    for slide in slides:
        tab.wait.until(lambda _, slide=slide: slide.get_attribute("aria-current"))
        assert not tab.run(SPILLS), slide.get_attribute("id")
        assert not tab.run(IS_TOO_WIDE), slide.get_attribute("id")
        ActionChains(browser).send_keys(Keys.ARROW_RIGHT).perform()

    browser.close()
    browser.switch_to.window(phone)
    tab.ready("[data-result]")
    assert not tab.run(IS_TOO_WIDE)
