from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from profiling.views.accounts import accounts, members, signing_in, sites, tokens

urlpatterns = [
    path("", sites.site_list, name="sites"),
    path("new-site/", sites.new_site, name="site-new"),
    path("login/", signing_in.SignIn.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("password/", signing_in.password, name="password_change"),
    path("join/<slug:code>/", signing_in.join, name="join"),
    path("delete-account/", accounts.delete_own, name="own-account-delete"),
    path("accounts/", accounts.account_list, name="accounts"),
    path("accounts/<int:user_id>/delete/", accounts.delete, name="account-delete"),
]
site_patterns = [
    path("delete/", sites.delete, name="site-delete"),
    path("leave/", members.leave, name="site-leave"),
    path("members/", members.member_list, name="members"),
    path("members/<int:member_id>/role/", members.change_role, name="member-role"),
    path("members/<int:member_id>/remove/", members.remove, name="member-remove"),
    path(
        "members/invitations/<int:invitation_id>/withdraw/",
        members.withdraw,
        name="invitation-withdraw",
    ),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="token-revoke"),
]
