from django.urls import reverse
from django.utils import timezone


def test_a_token_is_shown_once_works_and_can_be_revoked(client, site, owner):
    client.force_login(owner)
    page = reverse("tokens", args=[site.slug])
    made = client.post(page, {"name": "logrotate", "scope": "write"}, follow=True)
    secret = made.context["secret"]
    assert secret in made.text
    assert "no-store" in made["Cache-Control"]
    assert secret not in client.get(page).text + str(site.tokens.values().get())

    headers = {"Authorization": f"Bearer {secret}"}
    before = timezone.now().date()
    assert client.get("/api/v1/site", headers=headers).json()["name"] == site.name
    assert before <= site.tokens.get().used_on <= timezone.now().date()

    client.post(reverse("token-revoke", args=[site.slug, site.tokens.get().pk]))
    assert client.get("/api/v1/site", headers=headers).status_code == 401
