"""A student with a phone, in a real browser."""

from datetime import timedelta

from django.db.models import F

from questionnaire.models import Participant

PHONE = {
    "viewport": {"width": 360, "height": 640},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}
PATIENCE_MS = 30_000


def pass_on_the_server(seconds):
    Participant.objects.update(step_started_at=F("step_started_at") - timedelta(seconds=seconds))


class Phone:
    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.goto(address)

    def in_new_tab(self, address):
        return type(self)(self.page.context, address)

    @property
    def step(self):
        return self.page.locator("main").get_attribute("data-step")

    def examples(self):
        return self.page.locator("[data-category]").evaluate_all(
            "items => items.map(item => [item.dataset.item, item.dataset.category])"
        )

    def set_hidden(self, hidden):
        self.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def settle(self):
        """Skip the half second in which a new page takes no tap."""
        self.page.evaluate("document.getAnimations().forEach(animation => animation.finish())")

    def fill_in(self, choose=lambda item, names: names[0], description="no idea"):
        self.settle()
        for box in self.page.locator("#step [inputmode=numeric]").all():
            box.fill("42")
        for question in self.page.locator("fieldset[data-item]").all():
            names = [radio.get_attribute("value") for radio in question.locator("input").all()]
            name = choose(question.get_attribute("data-item"), names)
            question.locator(f"input[value={name}]").check()
        if self.step == "describe":
            self.page.locator("textarea").fill(description)
            self.page.locator("[name=confidence][value='3']").check()
        return self

    def press_on(self):
        self.page.locator("#step button").first.click()

    def wait_for(self, step):
        self.page.wait_for_selector(f"main[data-step={step}]", timeout=PATIENCE_MS)
        return self

    def first_of(self, held):
        """Playwright announces a request before it hands it to a route, which fills `held`."""
        for _ in range(PATIENCE_MS // 10):
            if held:
                break
            self.page.wait_for_timeout(10)
        return held[0]

    def leave(self, step):
        self.page.wait_for_selector(f"main:not([data-step={step}])", timeout=PATIENCE_MS)

    def go_to(self, wanted, **manner):
        while (step := self.step) != wanted:
            assert step != "done", f"The questionnaire ended before {wanted}"
            if not self.page.locator("[data-after-clock]").count() and self.step == step:
                self.fill_in(**manner).press_on()
            self.leave(step)
        return self


class WithClock(Phone):
    """Its clock runs, and a test can wind it on."""

    def __init__(self, context, address):
        context.clock.install()
        super().__init__(context, address)
