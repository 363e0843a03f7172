"""The builder's form as a browser without scripts sends it, and small files to upload."""

import io
from itertools import islice, product

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from questionnaire.models import Study
from tests.support.forms import Forms


class Builder:
    def __init__(self, client, response):
        self.client, self.response, self.html = client, response, response.text
        page = Forms(self.html)
        self.values = page.values_of("builder")
        self.by_id = {marks["id"]: marks for _, marks in page.elements if "id" in marks}
        self.open_folds = [
            name.removeprefix("fold-")
            for name, marks in self.by_id.items()
            if name.startswith("fold-") and "open" in marks
        ]

    @classmethod
    def at(cls, client, study=None):
        return cls(client, client.get(f"/studies/{study.slug}/design/" if study else "/new-study/"))

    def send(self, **typed):
        """Gives the page that comes back, which is the form again if it was refused."""
        response = self.client.post(self.response.request["PATH_INFO"], self.values | typed)
        self.went_to = response.get("Location")
        return Builder(self.client, response)

    @property
    def errors(self):
        return self.response.context["form"].errors


def saved():
    return Study.objects.latest("pk")


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def norms(count=40, header="word,valence"):
    """Made-up words, whose length and rating are unrelated."""
    stems = islice(product("bcdfglmnprstv", "aeiou", "bcdfglmnprstv"), count)
    rows = (f"{''.join(stem)}{'ation' if k % 2 else 'o'},{k / 100}" for k, stem in enumerate(stems))
    return "\n".join([header, *rows])


def picture_files(count=4):
    table = "file,legs\n" + "".join(f"p{k}.png,{k}\n" for k in range(count))
    files = {"table.csv": table.encode()}
    for k in range(count):
        Image.new("RGB", (224, 224), (20 * k, 90, 200)).save(file := io.BytesIO(), "PNG")
        files[f"p{k}.png"] = file.getvalue()
    return files


def picture_uploads(count=4):
    return [upload(name, content) for name, content in picture_files(count).items()]
