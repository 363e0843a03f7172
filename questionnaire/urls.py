from django.urls import path, re_path

from questionnaire.accounts import views as people_views
from questionnaire.builder import material_views
from questionnaire.builder import views as builder_views
from questionnaire.preview import views as preview_views
from questionnaire.room import check, reveal_views
from questionnaire.room import views as room_views
from questionnaire.seating import joining, leaving
from questionnaire.serving import for_students, heavy, heavy_on_post
from questionnaire.steps import own_result
from questionnaire.studies import pictures, study_actions, study_list

STUDENT = r"^s/(?P<token>[A-Za-z0-9_-]{1,32})"
STUDY = "studies/<slug:slug>"

urlpatterns = [
    re_path(r"^[jJ]/(?P<code>[^/]*)/?$", joining.join, name="join"),
    path("j/<str:code>/revealed", own_result.is_revealed, name="is_revealed"),
    path("j/<str:code>/check", check.check, name="check_room"),
    re_path(f"{STUDENT}/withdraw$", leaving.withdraw, name="withdraw"),
    re_path(f"{STUDENT}/hand-over$", leaving.hand_over, name="hand_over"),
    re_path(
        r"^static/pictures/(?P<name>[0-9a-f]+\.webp)$",
        for_students(pictures.uploaded),
        name="picture",
    ),
    path("studies/", study_list.study_list, name="studies"),
    path("new-study/", heavy(builder_views.new_study), name="new_study"),
    path("new-study/length/", heavy(builder_views.length), name="study_length"),
    path("colleagues/", people_views.colleagues, name="colleagues"),
    path(f"{STUDY}/design/", heavy(builder_views.design), name="design"),
    path(f"{STUDY}/words/", heavy_on_post(material_views.words), name="words"),
    path(f"{STUDY}/pictures/", heavy(material_views.pictures), name="study_pictures"),
    path(f"{STUDY}/preview/", preview_views.overview, name="preview"),
    path(f"{STUDY}/preview/<int:page>/", preview_views.step, name="preview_step"),
    path(f"{STUDY}/state/", study_actions.change_state, name="study_state"),
    path(f"{STUDY}/copy/", study_actions.copy, name="copy_study"),
    path(f"{STUDY}/delete/", heavy_on_post(study_actions.delete), name="delete_study"),
    path(f"{STUDY}/study.toml", study_actions.shareable_file, name="study_file"),
    path(f"{STUDY}/whole-study.toml", study_actions.whole_file, name="whole_study_file"),
    path(f"{STUDY}/room/", room_views.room, name="room"),
    path(f"{STUDY}/room/seats/<int:seat_id>/release/", room_views.release, name="release_seat"),
    path(f"{STUDY}/room/close/", room_views.confirm_close, name="close_study"),
    path(f"{STUDY}/room/reveal/", reveal_views.reveal, name="reveal"),
    path(f"{STUDY}/room/reveal/change/", reveal_views.change_reveal, name="change_reveal"),
    path(f"{STUDY}/room/test-run/", room_views.test_run, name="test_run"),
    path(f"{STUDY}/projector/", room_views.projector, name="projector"),
    path(f"{STUDY}/team/", people_views.team, name="team"),
]
