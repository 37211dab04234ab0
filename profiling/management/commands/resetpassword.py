import sys
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from profiling.core.errors import InputError
from profiling.management.base import DatabaseCommand
from profiling.models.accounts import Invitation, Token
from profiling.queries.accounts import account_named
from profiling.queries.credentials import invitations_made_by, tokens_made_by
from profiling.services.accounts.passwords import change_password, lift_blocks, made_up_password


class Command(DatabaseCommand):
    help = (
        "Give an account a new password, sign it out everywhere, end the API tokens and "
        "invitations that it made, and lift sign-in blocks."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--stdin",
            action="store_true",
            help="Read the password from standard input. Default: make one up and print it.",
        )
        parser.add_argument(
            "--keep-token",
            action="append",
            default=[],
            metavar="TOKEN",
            help="Let this token go on working: its name or its last four characters. Repeatable.",
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="List what would end, and change nothing."
        )

    def handle(self, *args: Any, username: str, stdin: bool, **options: Any) -> str:
        user = account_named(username)
        kept = [token_named(user, name) for name in options["keep_token"]]
        if options["dry_run"]:
            made: list[Token | Invitation] = [*tokens_made_by(user), *invitations_made_by(user)]
            lines = (f"Would {'keep' if it in kept else 'end'} {it.description}" for it in made)
            return "\n".join(lines) or f"{username} has no API token and no open invitation."
        password = sys.stdin.readline().rstrip("\r\n") if stdin else made_up_password()
        ended = change_password(user, password, kept)
        lift_blocks()
        for verb, credentials in (("Ended", ended), ("Kept", kept)):
            for each in credentials:
                self.stderr.write(f"{verb} {each.description}", style_func=str)
        if stdin:
            return f"The password of {username} is changed."
        return f"Sign in as {username} with the password {password}"


def token_named(user: User, name: str) -> Token:
    tokens = list(tokens_made_by(user))
    found = [token for token in tokens if name in (token.name, token.ending)]
    if len(found) == 1:
        return found[0]
    fault = "more than one token" if found else "no token"
    choices = "; ".join(token.description for token in found or tokens) or "none"
    raise InputError(
        f"{name!r} names {fault} of {user}, so the password stays. There is {choices}."
    )
