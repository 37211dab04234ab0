import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword

from profiling.queries.accounts import account_named
from profiling.services.accounts.credentials import end_credentials


class Command(changepassword.Command):
    """Django's own would leave the account's tokens and invitations working."""

    help = "Ask for an account's new password, and end the API tokens and invitations that it made."

    def handle(self, *args: Any, **options: Any) -> str | None:
        said = super().handle(*args, **options)
        for each in end_credentials(account_named(options["username"] or getpass.getuser())):
            self.stderr.write(f"Ended {each.description}", style_func=str)
        return said
