"""The one settings file. docs/technical/deploying.md lists its environment variables."""

import os
from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.utils.functional import SimpleLazyObject

from humanlab import environment
from humanlab.assets import ASSETS_DIR
from humanlab_core.stimuli.words import languages

DATA_DIR = environment.data_dir()

DEBUG = False
SECRET_KEY = SimpleLazyObject(lambda: environment.secret_key(DATA_DIR))  # `--help` makes no file
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The address that students are given, where it is not the one that staff use.
PUBLIC_URL = environment.public_url()
# The host that `serve` was told to listen on.
LISTENING_ON = os.environ.get("HUMANLAB_LISTENING_ON", "")
# Who carries students' requests, if `serve` was given --share.
SHARE = os.environ.get("HUMANLAB_SHARED_THROUGH", "")
# A laptop's address changes with the room. No link is mailed, so a forged Host reaches no one else.
ALLOWED_HOSTS = ["*"]

# An https address means that a proxy stands in front, and says who the client is.
HTTPS = PUBLIC_URL.startswith("https://")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc if HTTPS else None
SECURE_REDIRECT_EXEMPT = ["^health$"]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")  # forging it harms only the sender
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# These two ask to force HTTPS, for good, on every name below ours. Those are other people's sites.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "questionnaire",
    "questionnaire.presses",
    "analysis",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "humanlab.compression.TextGZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "humanlab.middleware.OutageMiddleware",
    "humanlab.middleware.StudentShortcutMiddleware",
    "csp.middleware.CSPMiddleware",
    "humanlab.middleware.NoStoreMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "humanlab.middleware.OnePressMiddleware",
]
# Not in a cookie, which a browser drops with the reply to the first of two presses.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_FAILURE_VIEW = "questionnaire.accounts.signing_in.csrf_failure"
DATA_UPLOAD_MAX_NUMBER_FILES = 1100  # a set of loose pictures
ROOT_URLCONF = "humanlab.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {"environment": "questionnaire.steps.templating.environment"},
    },
]

# For the parts of the builder's pages that repeat, and for results, in each process's own memory.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 5000},
    },
    "results": {  # see analysis/results/changes.py
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "results",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 24},
    },
    "parts": {  # of results, for five minutes
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "parts",
    },
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STORAGES = {"staticfiles": {"BACKEND": "humanlab.static_files.VersionedStorage"}}
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 3600

LANGUAGE_CODE = "en"
LANGUAGES = [(code, code) for code in languages()]
LOCALE_PATHS = [ASSETS_DIR / "locale"]
TIME_ZONE = "UTC"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/studies/"
LOGOUT_REDIRECT_URL = "login"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600  # invitations too
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator", "NumericPasswordValidator")
]
# A class shares one address, so an address alone is never locked out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_IPWARE_META_PRECEDENCE_ORDER = ["HTTP_X_FORWARDED_FOR"] if HTTPS else ["REMOTE_ADDR"]
AXES_IPWARE_PROXY_COUNT = 0  # a list of addresses may be forged, so all who send one count as one
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 5 / 60
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "humanlab.logs.PrivateFormatter"}},
    "filters": {"no_outages": {"()": "humanlab.logs.OutageFilter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    "loggers": {
        "django": {"level": "ERROR"},
        "django.request": {"filters": ["no_outages"]},
        "django.security.csrf": {"level": "WARNING"},
        "humanlab": {"level": "INFO"},
    },
}
