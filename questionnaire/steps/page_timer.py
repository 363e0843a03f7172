"""How the examples end on time where no script runs. The script, if it runs, cancels this.

A style hides them, which needs no server. A refresh then asks for the next step, with a mark that
shows that the page lasted to the end.
"""

from base64 import b64encode
from hashlib import sha256

from csp.constants import HEADER, SELF
from csp.utils import build_policy
from django.http import HttpRequest, HttpResponse

from humanlab_core.steps.kind import Context
from questionnaire.steps.progress import Position
from questionnaire.steps.screens import Screen, render_screen

MARK = "time-up"
STYLE = (
    "@keyframes time-up { from, to { visibility: hidden } } "
    "#examples, #clock { animation: time-up 0s %.3fs forwards }"
)


def with_timer(screen: Screen, context: Context) -> HttpResponse:
    """The style is inline, so the page's security policy has to name its hash."""
    style = STYLE % screen.seconds_left
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = build_policy(update={"style-src": [SELF, f"'sha256-{digest}'"]})
    timer = {"style": style, "next": f"{context['address']}?{MARK}={screen.index}"}
    return HttpResponse(render_screen(screen, context | {"timer": timer}), headers={HEADER: policy})


def has_fired(request: HttpRequest, position: Position) -> bool:
    return request.GET.get(MARK) == str(position.participant.step)
