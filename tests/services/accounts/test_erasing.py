"""What people wrote leaves SQLite's files when it is deleted, not at some later checkpoint."""

import pytest
from django.db import connection

from profiling.services.accounts import members, tokens
from profiling.services.accounts.deleting import delete_account
from profiling.services.accounts.passwords import change_password

pytestmark = pytest.mark.skipif(
    connection.vendor != "sqlite", reason="PostgreSQL overwrites rows when it reuses their space"
)


def test_a_name_is_gone_from_the_disk_however_it_was_deleted(
    transactional_db, settings, site, owner, admin_user
):
    def is_on_disk():
        return any(b"tell-tale" in f.read_bytes() for f in settings.WEBMINE_HOME.glob("*.sqlite3*"))

    def one_by_one():
        tokens.revoke_token(site.tokens.get())
        members.withdraw(site.invitations.get())

    ways = [
        one_by_one,
        lambda: change_password(owner, "a different long password"),
        lambda: members.change_role(owner.memberships.get(), "viewer", admin_user),
        lambda: members.remove_member(owner.memberships.get(), admin_user),
        lambda: delete_account(owner, admin_user),
    ]
    for number, delete in enumerate(ways):
        tokens.issue_token(site, owner, "tell-tale", "read")
        members.invite(site, owner, "tell-tale", "viewer")
        assert is_on_disk()
        delete()
        assert not is_on_disk(), number
