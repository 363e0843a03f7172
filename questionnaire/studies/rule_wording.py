"""Tasks and rules as students are told them at the reveal, in the active language."""

from django.utils.formats import number_format
from django.utils.translation import gettext

from humanlab_core.design.rule_wording import Wording

TRANSLATED = Wording(gettext, number_format)
