import pytest

from tests.support.dashboard import (
    column,
    exported,
)


def test_a_page_says_who_uses_it_and_where_they_go(client, home, run):
    def table(name, *titles):
        return column(exported(client, f"{home}pages/one/", name, url="/shop/bikes"), *titles)

    assert table("profiles", "Profile", "Sessions") == [("Bike buyers", "7")]
    assert table("sources", "From", "Times") == [("/shop", "7")]
    assert table("destinations", "To", "Times") == [("/shop/cart", "6"), ("/elsewhere", "1")]


@pytest.mark.parametrize("url", ["/never", "", "\0"])
def test_a_page_that_nobody_opened_says_so(client, home, run, url):
    assert "Nobody opened this page" in client.get(f"{home}pages/one/", {"url": url}).text
