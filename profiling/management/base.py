"""What every command shares. Importing this needs no Django settings."""

from argparse import ArgumentParser
from typing import Any, TypeVar

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from profiling.core.errors import InputError
from profiling.core.options import Settings

S = TypeVar("S", bound=Settings)


class PlainCommand(BaseCommand):
    """A command whose failure is one line that names the cause."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(error) from error
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{where}{error.strerror or error}") from error
        except OperationalError as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"The database cannot be used: {cause}") from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None

    def prepare(self) -> None:
        """Runs before `handle`."""


class DatabaseCommand(PlainCommand):
    """A command that migrates first, so that it can be the first in an empty data folder."""

    def prepare(self) -> None:
        from profiling.services.database.schema import migrate

        migrate()


def add_settings(parser: ArgumentParser, settings: type[Settings], *names: str) -> None:
    """Add an option for each of the named settings, or for all of them."""
    for name, (option, default) in settings.options().items():
        if names and name not in names:
            continue
        text = f"{option.help} Default: {default}.".replace("%", "%%")
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(flag, type=type(default), choices=option.choices, help=text)


def settings_from(options: dict[str, Any], settings: type[S]) -> S:
    """The settings that the options of `add_settings` ask for."""
    given = (name for name in settings.options() if options.get(name) is not None)
    return settings(**{name: options[name] for name in given})
