import pytest

CONFIG = "/admin/sandy/config/1/change/"
MAY_BE_LOST = "ייתכן שהשינוי לא נשמר"


@pytest.fixture
def away(outage, admin_client, monkeypatch):
    monkeypatch.setattr("sandy.outages.middleware.is_away", lambda: True)
    outage.begin()


@pytest.mark.parametrize(("method", "was_a_change"), [("post", True), ("get", False)])
def test_staff_are_told_of_the_database_and_of_their_change(away, admin_client, method, was_a_change):
    page = getattr(admin_client, method)(CONFIG)

    assert page.status_code == 503 and "מסד הנתונים אינו זמין" in page.text
    assert (MAY_BE_LOST in page.text) == was_a_change


def test_a_visitor_gets_the_sites_own_page_with_no_other_status_on_it(away, client):
    page = client.get("/")

    assert page.status_code == 503 and "משהו השתבש" in page.text and ">500<" not in page.text
