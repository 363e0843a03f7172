import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from questionnaire.accounts import people
from questionnaire.models import AuditEntry

PASSWORD = "violet kettle 93"


def link_in(reply):
    if "Location" in reply:
        reply = reply.client.get(reply["Location"])
    return re.search(r'value="http://testserver(/welcome/[^"]+)"', reply.content.decode())[1]


def follow(link):
    """Gives a browser that tried to set a password through the link."""
    browser = Client()
    form_address = browser.get(link, follow=True).request["PATH_INFO"]
    browser.post(form_address, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    return browser


def signs_in(username, password):
    return Client().post(reverse("login"), {"username": username, "password": password}).status_code


def test_an_invitation_works_once_and_gives_one_study(client, make_study, sign_in):
    study, other = make_study(), make_study("other")
    sign_in(study, "admin")
    team = reverse("team", args=[study.slug])
    link = link_in(client.post(team, {"username": "Lab2", "role": "researcher"}))
    Client().get(link, follow=True)  # a chat app's preview does not use it up
    colleague = follow(link)
    assert colleague.get(team).status_code == 403
    assert colleague.get(reverse("team", args=[other.slug])).status_code == 404
    assert b"no longer works" in Client().get(link, follow=True).content
    assert signs_in("LAB2", PASSWORD) == 302

    client.post(team, {"username": "lab2", "role": "admin"})
    assert colleague.get(team).status_code == 200
    client.post(team, {"username": "lab2", "role": "admin", "remove": "yes"})
    assert colleague.get(team).status_code == 404
    roles = AuditEntry.objects.filter(action="role").order_by("pk").values_list("detail", flat=True)
    assert list(roles) == ["lab2: researcher", "lab2: admin", "lab2: removed"]


def test_a_study_admin_gets_no_link_to_an_account_that_exists(client, make_study, sign_in):
    study, site_admin = make_study(), sign_in()
    sign_in(study, "admin")
    form = {"username": site_admin.username, "role": "researcher"}
    reply = client.post(reverse("team", args=[study.slug]), form, follow=True)
    assert b"/welcome/" not in reply.content
    assert client.post(reverse("colleagues"), form | {"action": "link"}).status_code == 403


def test_guessing_is_slowed_for_that_name_alone_and_a_link_lets_the_owner_in(client, sign_in):
    User.objects.create_user("lab2", password="forgotten")
    admin = sign_in()
    assert [signs_in(name, "guess") for name in ["lab2", "Lab2"] * 3][-1] == 429
    assert signs_in("lab2", "forgotten") == 429
    assert signs_in(admin.username, "a test password") == 302
    follow(link_in(client.post(reverse("colleagues"), {"action": "link", "username": "lab2"})))
    assert signs_in("lab2", PASSWORD) == 302


def test_an_invitation_expires_and_a_new_one_ends_the_old(client, sign_in, time_machine):
    sign_in()
    first, second = (
        link_in(client.post(reverse("colleagues"), {"action": action, "username": "lab2"}))
        for action in ("invite", "link")
    )
    assert b"no longer works" in Client().get(first, follow=True).content
    assert b"Choose a password</h1>" in Client().get(second, follow=True).content
    time_machine.move_to(timezone.now() + timedelta(days=8))
    assert b"no longer works" in Client().get(second, follow=True).content


def test_an_admin_switches_others_off_but_not_themselves(client, sign_in):
    User.objects.create_user("lab2", password=PASSWORD)
    admin = sign_in()
    for username in ("lab2", admin.username):
        client.post(reverse("colleagues"), {"action": "off", "username": username})
    assert signs_in("lab2", PASSWORD) == 200
    assert client.get(reverse("colleagues")).status_code == 200


def works(link):
    return "Choose a password</h1>" in Client().get(link, follow=True).text


def test_a_new_link_ends_the_old_and_the_password_lasts_until_it_is_used(client, sign_in):
    colleague = Client()
    user = User.objects.create_user("lab2", password="the old one")
    colleague.force_login(user, "django.contrib.auth.backends.ModelBackend")
    sign_in()
    form = {"action": "link", "username": "lab2"}
    first = link_in(client.post(reverse("colleagues"), form))
    half_way = Client()
    form_address = half_way.get(first).url
    second = link_in(client.post(reverse("colleagues"), form))
    assert (works(first), works(second)) == (False, True)
    half_way.post(form_address, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get(username="lab2").check_password("the old one")
    assert colleague.get(reverse("studies")).status_code == 200
    follow(second)
    assert (signs_in("lab2", "the old one"), signs_in("lab2", PASSWORD)) == (200, 302)


def test_a_link_made_by_the_first_release_works_until_a_newer_is_made(db):
    user = User.objects.create_user("lab2")
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    old = reverse("welcome", args=[user_id, default_token_generator.make_token(user)])
    assert works(old)
    people.password_link(user, by="test")
    assert not works(old)


@pytest.mark.parametrize(
    "since", ["nothing", "used", "another study", "site admin", "another's link", "off and on"]
)
def test_a_study_admin_renews_only_their_own_unused_invitation(client, make_study, sign_in, since):
    study = make_study()
    sign_in(study, "admin")
    team, form = reverse("team", args=[study.slug]), {"username": "lab2", "role": "researcher"}
    first = link_in(client.post(team, form))
    user = User.objects.get(username="lab2")
    if since == "used":
        follow(first)
    elif since == "another study":
        people.set_role(make_study("other"), user, "researcher", by="test")
    elif since == "site admin":
        people.set_standing(user, active=True, site_admin=True, by="test")
    elif since == "another's link":
        people.password_link(user, by=User.objects.create_superuser("boss"))
    elif since == "off and on":
        for active in False, True:
            people.set_standing(user, active=active, site_admin=False, by="test")
    assert ("New link" in client.get(team).text) == (since == "nothing")
    reply = client.post(team, form | {"link": "yes"}, follow=True)
    if since == "nothing":
        assert (works(first), works(link_in(reply))) == (False, True)
    else:
        assert "/welcome/" not in reply.text
        assert "Only a site admin can make a link for lab2" in reply.text


def test_removing_a_name_that_has_no_account_invites_nobody(client, make_study, sign_in):
    study = make_study()
    sign_in(study, "admin")
    form = {"username": "lab2", "role": "admin", "remove": "yes"}
    client.post(reverse("team", args=[study.slug]), form)
    assert not User.objects.filter(username="lab2").exists()
