import pytest
from axes.models import AccessAttempt

from humanlab import environment
from humanlab_core.errors import InputError
from tests.support.site import Site


@pytest.mark.parametrize("typed", ["https://lab.example.org", " HTTPS://Lab.Example.org/ "])
def test_the_public_address_as_typed(monkeypatch, typed):
    monkeypatch.setenv("HUMANLAB_URL", typed)
    assert environment.public_url() == "https://lab.example.org"


@pytest.mark.parametrize("typed", ["lab.example.org", "https://", "https://example.org/lab"])
def test_a_public_address_that_cannot_work(monkeypatch, typed):
    monkeypatch.setenv("HUMANLAB_URL", typed)
    with pytest.raises(InputError, match="HUMANLAB_URL"):
        environment.public_url()


def test_options_in_the_database_address_win(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgresql://lab@localhost/lab?connect_timeout=30")
    assert environment.database(tmp_path)["OPTIONS"]["connect_timeout"] == 30


def test_the_secret_key_is_made_once(monkeypatch, tmp_path):
    monkeypatch.delenv("HUMANLAB_SECRET_KEY", raising=False)
    assert environment.secret_key(tmp_path) == environment.secret_key(tmp_path)
    assert len(environment.secret_key(tmp_path)) >= 50


@pytest.mark.parametrize("command", ["serve --help", "no-such-command"])
def test_a_command_that_needs_no_database_makes_no_folder(tmp_path, command):
    Site(tmp_path).run(*command.split(), check=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("forwarded", "address"),
    [
        ("192.0.2.7:51234", "192.0.2.7"),
        ("[2001:db8::7]:443", "2001:db8::7"),
        ("198.51.100.1, 10.0.0.7", None),  # the first is the client's own claim
        ("unknown", None),
    ],
)
def test_sign_in_takes_any_proxys_form_of_address(db, client, settings, forwarded, address):
    settings.AXES_IPWARE_META_PRECEDENCE_ORDER = ["HTTP_X_FORWARDED_FOR"]
    form = {"username": "nobody", "password": "wrong"}
    statuses = [
        client.post("/sign-in/", form, HTTP_X_FORWARDED_FOR=forwarded).status_code for _ in range(5)
    ]
    assert statuses == [200] * 4 + [429]
    assert AccessAttempt.objects.get().ip_address == address
