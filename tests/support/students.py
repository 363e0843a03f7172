"""A student who goes through the real pages as plain forms, with Django's test client."""

from django.test import Client

from questionnaire.models import Participant
from tests.support.forms import Forms


class Page:
    """A student page, read by its public marks."""

    def __init__(self, html):
        self.html, self.step, self.address = html, None, None
        self.hidden, self.sums, self.choices, self.examples, self.questions = {}, [], {}, [], []
        for tag, marks in Forms(html).elements:
            self.note(tag, marks)

    def note(self, tag, marks):
        if tag == "main":
            self.step, self.address = marks.get("data-step"), marks.get("data-address")
        elif "data-category" in marks:
            self.examples.append((marks["data-item"], marks["data-category"]))
        elif tag == "fieldset" and "data-item" in marks:
            self.questions.append(marks["data-item"])
        elif marks.get("type") == "hidden":
            self.hidden[marks["name"]] = marks["value"]
        elif marks.get("type") == "radio":
            self.choices.setdefault(marks["name"], []).append(marks["value"])
        elif marks.get("inputmode") == "numeric":
            self.sums.append(marks["name"])


class Student:
    """Answers rightly unless told otherwise. For a study with `finish_early`."""

    def __init__(self, study, query=""):
        self.client = Client()
        self.address = study.join_path + query
        self.reload()

    def read(self, response):
        self.response = response
        self.page = Page(response.content.decode())
        self.address = self.page.address or self.address
        return self.page

    def reload(self):
        return self.read(self.client.get(self.address, follow=True))

    def post(self, form):
        return self.read(self.client.post(self.address, form, follow=True))

    @property
    def row(self):
        return Participant.objects.get(token=self.address.rpartition("/")[2])

    @property
    def block(self):
        return self.row.blocks.latest("position")

    def form(self, *, right=True, right_sums=True):
        form, step = dict(self.page.hidden), self.page.step
        if step == "filler":
            answers = [sum(terms) + (not right_sums) for terms in self.block.sums]
            form |= zip(self.page.sums, answers, strict=True)
        elif step in ("classify", "recall"):
            block = self.block
            asked = block.questions if step == "classify" else block.recall_questions
            names = {1: block.positive_name, -1: block.negative_name}
            answers = [names[label if right else -label] for label in asked["labels"]]
            form |= zip(self.page.choices, answers, strict=True)
        elif step == "describe":
            form |= {"description": "the long ones", "confidence": "4"}
        return form

    def go_to(self, step, **manner):
        for _ in range(200):
            if self.page.step == step:
                return self
            self.post(self.form(**manner))
        raise AssertionError(f"Stuck on {self.page.step}, short of {step}")

    def finish(self, **manner):
        return self.go_to("done", **manner)
