from typing import Any

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path, re_path

import analysis.urls
import questionnaire.urls
from humanlab.views import errors, health, home
from questionnaire.accounts import signing_in
from questionnaire.models import Participant
from questionnaire.serving import for_students, heavy_on_post
from questionnaire.steps import own_result
from questionnaire.steps import views as steps_views
from questionnaire.urls import STUDENT


def results_of(student: Participant) -> dict[str, Any]:
    from analysis.own_result import page  # here, so that commands start without pandas

    return page.result_context(student)


WITH_RESULTS = {"results_of": results_of}

urlpatterns = [
    re_path(f"{STUDENT}/?$", steps_views.step, WITH_RESULTS, name="step"),
    re_path(f"{STUDENT}/result$", own_result.result_so_far, WITH_RESULTS, name="result_so_far"),
    path("", home.home, name="home"),
    path("health", for_students(health.health), name="health"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    # Hashing a password is slow on purpose.
    path(
        "sign-in/", heavy_on_post(LoginView.as_view(form_class=signing_in.SignInForm)), name="login"
    ),
    path("account/", heavy_on_post(signing_in.ChangePassword.as_view()), name="account"),
    path("welcome/<uidb64>/<token>/", heavy_on_post(signing_in.Welcome.as_view()), name="welcome"),
    *questionnaire.urls.urlpatterns,
    *analysis.urls.urlpatterns,
]

handler400 = errors.bad_request
handler404 = errors.page_not_found
handler500 = errors.server_error
