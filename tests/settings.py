"""The real settings, in a data folder that lasts as long as the tests."""

import os
import tempfile

HOME = tempfile.TemporaryDirectory(prefix="webmine-tests-")
os.environ["WEBMINE_HOME"] = HOME.name
# Never the developer's own servers: only those that the test command started.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["CELERY_BROKER_URL"] = os.environ["WEBMINE_URL"] = ""

from webmine_site.settings import *  # noqa: E402, F403
from webmine_site.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{HOME.name}/test.sqlite3"}
WHITENOISE_AUTOREFRESH = True  # or each test's client would first list every static file
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
