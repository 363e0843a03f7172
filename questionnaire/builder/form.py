"""The builder's form: from a `Spec` to its fields, and back."""

import json
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import slugify

from humanlab_core.design.spec import ADMINISTRATIVE_KEYS, PILOT_WARNING, PRESETS, SETTINGS, Spec
from humanlab_core.design.spec_parsing import SpecError, parse_spec
from humanlab_core.errors import NeedsChoice
from humanlab_core.readers import norms, picture_upload, study_file
from questionnaire.builder import defaults, inputs, uploads
from questionnaire.builder.spec_form import SpecForm
from questionnaire.models import Study
from questionnaire.studies.editing import free_slug
from questionnaire.studies.texts import default_consent, default_debrief

ALWAYS_EDITABLE = {*ADMINISTRATIVE_KEYS, "shown_revision", "shown_frozen"}
# htmx leaves such an input, and so its file, in place when it shows the form again.
KEEP_CHOSEN_FILE: dict[str, Any] = {"hx-preserve": "true"}
MAX_LOOSE_FILES = 1_001  # a full set of pictures, and its table
TOO_LATE_TO_RECRUIT = (
    "Students have joined with no recruiter, so this study keeps no ids and nobody could be paid. "
    "Press Teach it again, and paste the address there."
)


class StudyForm(SpecForm):
    """Every setting, and the files. `loaded` is a design to show in place of what is saved."""

    words = inputs.Hidden()
    words_file = inputs.Upload(
        SETTINGS["words"].label,
        "CSV, TSV or XLSX, with a column of words and one of valence ratings. Up to "
        f"{norms.MAX_BYTES / 1e6:g} MB and {norms.MAX_ROWS:,} rows. "
        "You will read the chosen words before the study opens.",
        max_bytes=norms.MAX_BYTES,
        **KEEP_CHOSEN_FILE,
    )
    take_back_words = inputs.Flag("Take back this file, and keep the words as they were")
    drop_words = inputs.Flag("Use the built-in words instead")

    pictures = inputs.Hidden()
    pictures_file = inputs.Upload(
        SETTINGS["pictures"].label,
        "One zip, or all the files at once. The table (CSV, TSV or XLSX) has a column of file "
        "names, a column of numbers for each attribute, and any columns of labels or roles.",
        max_bytes=picture_upload.MAX_UPLOAD_BYTES,
        max_files=MAX_LOOSE_FILES,
        **KEEP_CHOSEN_FILE,
    )
    take_back_pictures = inputs.Flag("Take back these files, and keep the pictures as they were")
    drop_pictures = inputs.Flag("Remove these pictures")

    study_file = inputs.Upload(
        "Study file",
        f"TOML, up to {study_file.MAX_BYTES // 1000} kB. It fills in this form, for you to check "
        "and save.",
        max_bytes=study_file.MAX_BYTES,
        accept=".toml,.txt",
    )

    # What the page was made from, to tell what has changed since.
    shown_revision = inputs.Hidden()
    shown_frozen = inputs.Hidden()

    loaded_from = ""
    pilot_warning = PILOT_WARNING

    def __init__(
        self,
        study: Study | None,
        typed: QueryDict | None = None,
        files: Any = None,
        *,
        sees_secrets: bool = True,
        loaded: Spec | None = None,
    ) -> None:
        self.study = study
        saved = study.spec if study else defaults.BLANK
        # A page made before the freeze is not read as frozen, or its edits would vanish unsaid.
        self.frozen = bool(study and study.frozen and (typed is None or typed.get("shown_frozen")))
        if typed is not None:
            typed = uploads.with_file_names(typed, files, saved)
        keys = [k for k, of in SETTINGS.items() if of.section and (sees_secrets or not of.secret)]
        super().__init__(keys, saved, typed, files, loaded)
        self.initial = {
            **self.initial,
            "seed": "" if self.shown.seed == defaults.BLANK.seed else self.shown.seed,
            "shown_revision": study.revision if study else "",
            "shown_frozen": "yes" if self.frozen else "",
        }
        # "each" was chosen for the saved pictures, or is an old default. New ones are asked about.
        if self.shown.picture_scale == "each" and not self.frozen:
            self.initial["picture_scale"] = ""
        for name, field in self.fields.items():
            field.disabled = self.frozen and name not in ALWAYS_EDITABLE
        self.place_files()
        self.show_default_texts()

    def show_default_texts(self) -> None:
        """An empty box shows what students will read. The page's script keeps that up to date."""
        self.fields["consent"].widget.attrs["placeholder"] = default_consent(self.shown)
        self.fields["debrief"].widget.attrs["placeholder"] = default_debrief(self.shown)
        if instructions := self["instructions"].value():
            for row in self.rows["conditions"]:
                row.fields["instructions"].widget.attrs["placeholder"] = instructions

    def place_files(self) -> None:
        self.sections["study_file"] = "file"
        for key in uploads.READ_WITH:
            self.sections[f"{key}_file"] = key
            if self.unsaved_file(key):
                self.sections[f"take_back_{key}"] = key
            if getattr(self.saved, key):
                self.sections[f"drop_{key}"] = key
        if not self["words"].value() and not self["struck_words"].value():
            # Still sent, or the saved words would stand in for a loaded file's empty list.
            self.fields["struck_words"].widget = forms.HiddenInput()
            del self.sections["struck_words"]

    def unsaved_file(self, key: str) -> str:
        """The name of words or pictures that the form holds, and the study does not yet."""
        name: str = self[key].value() or ""
        return name if name != getattr(self.saved, key) or f"{key}_file" in self.files else ""

    @property
    def presets_as_json(self) -> str:
        """For the script: from each preset to each, the fields to fill in."""
        return json.dumps(
            {
                shown: {
                    chosen: defaults.all_as_typed(defaults.changes(shown, chosen))
                    for chosen in PRESETS
                }
                for shown in PRESETS
            }
        )

    def spec(self) -> Spec | None:
        """What was typed, or None with each problem put beside its field."""
        try:
            spec = parse_spec(self.typed_values())
        except SpecError as error:
            self.show(error)
            return None
        if self.frozen:
            is_new_address = spec.completion_url != self.saved.completion_url
            if is_new_address and spec.recruiter != self.saved.recruiter:
                self.add_error("completion_url", TOO_LATE_TO_RECRUIT)
            # Parsing tidies text, which must not count as a change of design.
            spec = replace(self.saved, **{key: getattr(spec, key) for key in ADMINISTRATIVE_KEYS})
        return None if self.faulty else spec

    def typed_values(self) -> dict[str, Any]:
        """As a study file would hold them. What the form does not let change stays as saved."""
        values: dict[str, Any] = self.saved.as_dict() if self.study else {"title": ""}
        values |= self.sent_values()
        if not self.frozen:
            values |= uploads.dropped(self.cleaned_data)
        keeps_pictures = "pictures_file" not in self.files and not values.get("picture_scale")
        if keeps_pictures and self.saved.picture_scale == "each":
            values["picture_scale"] = "each"
        if not values.get("slug"):
            wanted = slugify(values["title"])
            values["slug"] = wanted if wanted and wanted == self.saved.slug else free_slug(wanted)
        return {key: value for key, value in values.items() if value is not None}

    def field_at_fault(self, key: str) -> str:
        return f"{key}_file" if key in uploads.READ_WITH else key

    def show(self, error: SpecError) -> None:
        super().show(error)
        if isinstance(error.__cause__, NeedsChoice):
            for key, names in error.__cause__.choices.items():
                if not isinstance(self.fields[key], inputs.Choice):
                    choices = [("", "Find it"), *((name, name) for name in names)]
                    self.fields[key].widget = forms.Select(choices=choices)
                    self.fields[key].help_text = "Choose what fits your file."
