"""The real settings, on DATABASE_URL, else a throw-away PostgreSQL, else SQLite.

TEST_DATABASE=sqlite asks for SQLite.
"""

import atexit
import os
import shutil
import tempfile

from tests.support.postgres import Cluster, postgres_programs

os.environ["HUMANLAB_DATA_DIR"] = tempfile.mkdtemp(prefix="humanlab-data-")
atexit.register(shutil.rmtree, os.environ["HUMANLAB_DATA_DIR"])
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in the tests' thread
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the other cores are for other tests

if os.environ.get("TEST_DATABASE") == "sqlite":
    os.environ.pop("DATABASE_URL", None)
elif not os.environ.get("DATABASE_URL") and postgres_programs():
    cluster = Cluster("fsync=off", "max_connections=200")
    cluster.start()
    atexit.register(cluster.remove)
    os.environ["DATABASE_URL"] = cluster.url

from humanlab.settings import *  # noqa: E402, F403
from humanlab.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ.get("DATABASE_URL"):
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}  # threads need a file
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or every test client would index all the static files first.
WHITENOISE_AUTOREFRESH = True
