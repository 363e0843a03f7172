from typing import Any

from django.http import HttpRequest
from django.urls import path, re_path
from django.utils.module_loading import import_string

from analysis.bounds import explore, version_space
from analysis.courses import teaching_again
from analysis.export import views as export_views
from analysis.game import lecturer_views, player_views
from analysis.paperwork import data_tab, payment
from analysis.paperwork import views as paperwork_views
from analysis.planning import views as planner_views
from analysis.results.coding import views as coding_views
from questionnaire.accounts.access import View
from questionnaire.serving import heavy
from questionnaire.urls import STUDY

PLAYER = rf"^g/(?P<code>[^/]+)/(?P<token>{player_views.TOKEN})$"


def heavy_view(dotted_path: str) -> View:
    """A heavy view, imported at its first request so that commands start without scipy."""

    def view(request: HttpRequest, **kwargs: Any) -> Any:
        return import_string(f"analysis.{dotted_path}")(request, **kwargs)

    return heavy(view)


urlpatterns = [
    path(f"{STUDY}/", heavy_view("results.dashboard.dashboard"), name="dashboard"),
    path(f"{STUDY}/findings/", heavy_view("results.findings.findings"), name="findings"),
    path(f"{STUDY}/conditions/", heavy_view("results.conditions.conditions"), name="conditions"),
    path(f"{STUDY}/attention/", heavy_view("results.attention.attention"), name="attention"),
    path(
        f"{STUDY}/descriptions/",
        heavy_view("results.descriptions.descriptions"),
        name="descriptions",
    ),
    path(f"{STUDY}/descriptions/review/", coding_views.start_review, name="start_review"),
    path(f"{STUDY}/descriptions/review/<slug:key>/", coding_views.review, name="review"),
    path(
        f"{STUDY}/descriptions/pick/", heavy_view("slides.picking.pick"), name="pick_descriptions"
    ),
    path(f"{STUDY}/machines/", heavy_view("machines.views.machines"), name="machines"),
    path(f"{STUDY}/machines/latest/", heavy_view("machines.views.latest"), name="latest_machines"),
    path(f"{STUDY}/guarantees/", heavy_view("bounds.guarantees.guarantees"), name="guarantees"),
    path(
        f"{STUDY}/guarantees/version-space/",
        heavy(version_space.version_space),
        name="version_space",
    ),
    path(f"{STUDY}/slides/", heavy_view("slides.views.slides"), name="slides"),
    path(f"{STUDY}/slides/notes/", heavy_view("slides.views.notes"), name="slides_notes"),
    path("slides/<slug:token>/", heavy_view("slides.views.shared"), name="slides_shared"),
    path(f"{STUDY}/data/", data_tab.data, name="data"),
    path(f"{STUDY}/data/export/", heavy(export_views.export), name="export"),
    path(f"{STUDY}/data/erase/", data_tab.erase, name="erase"),
    path(f"{STUDY}/data/payment/", payment.payment, name="payment"),
    path(f"{STUDY}/data/purge/", data_tab.purge, name="purge"),
    path(f"{STUDY}/data/ethics-pack/", heavy(paperwork_views.ethics_pack), name="ethics_pack"),
    path(f"{STUDY}/data/methods/", heavy(paperwork_views.methods), name="methods"),
    path(
        f"{STUDY}/data/preregistration/",
        heavy_view("paperwork.preregistration.draft.preregistration"),
        name="preregistration",
    ),
    path(f"{STUDY}/rehearse/", heavy(planner_views.rehearse), name="rehearse"),
    path(f"{STUDY}/teach-again/", teaching_again.teach_again, name="teach_again"),
    path("compare/", heavy_view("compare.views.compare"), name="compare"),
    path("compare/choose/", heavy_view("compare.views.choose"), name="choose_sources"),
    path("compare/save/", heavy_view("compare.views.save"), name="save_comparison"),
    path("compare/remove/", heavy_view("compare.views.remove"), name="remove_from_compare"),
    path("planner/", heavy(planner_views.planner), name="planner"),
    path("planner/precision/", heavy(planner_views.precision), name="precision"),
    path("explore/", heavy(explore.explore), name="explore"),
    path("games/", lecturer_views.games, name="games"),
    path("games/<slug:code>/", lecturer_views.projector, name="game"),
    path("games/<slug:code>/advance/", lecturer_views.advance, name="advance_game"),
    path("games/<slug:code>/delete/", lecturer_views.delete, name="delete_game"),
    re_path(r"^[gG]/(?P<code>[^/]*)/?$", player_views.join, name="join_game"),
    re_path(PLAYER, player_views.player_page, name="player"),
    path("g/<str:code>/phase", player_views.phase, name="game_phase"),
]
