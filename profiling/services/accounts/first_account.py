import os

from django.contrib.auth.models import User

from profiling.services.accounts.passwords import made_up_password
from profiling.services.database.locks import alone


@alone("first-account")
def make_first_account() -> tuple[str, str] | None:
    """Add a superuser if there is no account. Returns its name and password if that was made up."""
    if User.objects.exists():
        return None
    name = os.environ.get("DJANGO_SUPERUSER_USERNAME") or "admin"
    given = os.environ.get("DJANGO_SUPERUSER_PASSWORD")
    password = given or made_up_password()
    User.objects.create_superuser(name, password=password)
    return None if given else (name, password)
