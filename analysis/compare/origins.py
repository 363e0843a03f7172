"""A stored study's trials, with what pooling needs to know of the study."""

from dataclasses import replace
from typing import TYPE_CHECKING

from analysis.export import design_rows
from analysis.queries import trials_of
from humanlab_core.design.origins import VARYING_DOMAINS, Origin, structures_from
from questionnaire.models import Study

if TYPE_CHECKING:
    from humanlab_core.trials.table import Trials


def origin_of(study: Study) -> Origin:
    """What the study's export would say of it."""
    domains = study.materials.filter(name__in=VARYING_DOMAINS).values_list("name", "items")
    return Origin(
        identifier=design_rows.identifier(study),
        settings=design_rows.settings(study),
        items={name: frozenset(items) for name, items in domains},
        structures=structures_from(design_rows.labels(study)),
    )


def trials_to_pool(study: Study) -> "Trials":
    """For `combine`, beside other studies or files."""
    return replace(trials_of(study), origin=origin_of(study))
