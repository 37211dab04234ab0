import pytest

from profiling.core.errors import InputError
from profiling.core.hunc.mining import mine
from profiling.core.sessions.table import Sessions
from profiling.models.runs import Run
from profiling.queries.runs import load_tree
from profiling.services.intake.masking import mask_run
from profiling.services.runs.annotating import annotate
from profiling.services.runs.requesting import delete_run
from profiling.services.runs.trees import publish_tree
from profiling.services.sites import site_named
from tests.support.runs import FIRST, LAST, flat_run
from tests.support.traffic import articles

BUYERS, READERS = "/shop /cart /pay /thanks", "/blog /post"


def labels(run):
    return [profile.label for profile in run.profiles.all()]


def test_name_note_and_colour_carry_over_to_the_match(site):
    before = flat_run(site, READERS, BUYERS).profiles.get(name=BUYERS)
    annotate(before, " Our  buyers ", "Watch the cart.")
    run = flat_run(site, "/jobs /apply", "/help /faq", f"{BUYERS} /offers")
    after = run.profiles.get(number=before.number)
    assert (after.title, after.note, after.colour) == ("Our buyers", "Watch the cart.", 1)
    assert labels(run) == ["", "", "Our buyers"]
    assert len({profile.colour for profile in run.profiles.all()}) == 3
    assert load_tree(run).by_id[before.number].name == "Our buyers"


def test_a_name_outlasts_its_runs_and_waits_for_the_profile_to_return(site):
    first = flat_run(site, BUYERS)
    annotate(first.profiles.get(), "Buyers", "")
    delete_run(first)
    assert labels(flat_run(site, READERS)) == [""]
    assert labels(flat_run(site, READERS, BUYERS)) == ["", "Buyers"]


def test_a_name_follows_a_profile_that_drifts_run_by_run(site):
    annotate(flat_run(site, "/a /b /c /d").profiles.get(), "Drifters", "")
    for visit in ("/b /c /d /e", "/c /d /e /f", "/d /e /f /g"):
        assert labels(flat_run(site, visit)) == ["Drifters"]


def test_naming_a_profile_of_an_old_run_reaches_the_runs_since(site):
    old, new = flat_run(site, BUYERS), flat_run(site, READERS, BUYERS)
    annotate(old.profiles.get(), "Buyers", "")
    assert labels(new) == ["", "Buyers"]


def test_a_cleared_name_stays_cleared(site):
    profile = flat_run(site, BUYERS).profiles.get()
    annotate(profile, "Buyers", "")
    annotate(profile, "", "")
    assert flat_run(site, BUYERS).profiles.get().title == BUYERS


def test_a_name_passes_to_no_other_site_and_from_no_landing_to_a_journey(site):
    elsewhere = flat_run(site_named("other"), "/blog")
    annotate(flat_run(site, "/blog").profiles.get(), "Readers", "")
    assert labels(elsewhere) == labels(flat_run(site, READERS)) == [""]


@pytest.mark.parametrize(("label", "note"), [("x" * 101, ""), ("", "x" * 2001), ("a\0", "")])
def test_what_cannot_be_stored_is_refused(site, label, note):
    with pytest.raises(InputError, match="up to 100 characters"):
        annotate(flat_run(site, BUYERS).profiles.get(), label, note)


def mined_run(site, visits):
    return publish_tree(Run(site=site, first_day=FIRST, last_day=LAST), mine(visits))


def test_a_stored_tree_places_later_sessions_as_the_mined_one_does(site):
    flat_run(site, READERS)  # so that the site's numbers are not the mined ids
    mined, stored = mine(articles()), load_tree(mined_run(site, articles()))
    later = Sessions.from_lists([["/new-spark-release"], ["/"], ["/unheard-of"], *articles()])

    def names(tree):
        return [leaf and tree.by_id[leaf].name for leaf in tree.assign(later).profiles.tolist()]

    assert names(stored) == names(mined)
    assert names(stored)[:3] == ["Spark: other", "Home page only", 0]


def test_an_interest_and_its_rest_keep_their_numbers_as_the_long_tail_changes(site):
    runs = [mined_run(site, articles(seed)) for seed in (0, 1)]
    first, second = (dict(run.profiles.values_list("name", "number")) for run in runs)
    assert [second[name] - first[name] for name in ("Spark", "Spark: other")] == [0, 0]


def test_the_name_of_a_leaf_never_passes_to_a_parent(site):
    annotate(flat_run(site, "/shop/ /cart /pay").profiles.get(), "Buyers", "")
    shop = [["/shop/", "/cart", "/pay", "/thanks", "/receipt"]] * 50
    shop += [["/shop/", "/cart", "/pay", "/declined", "/help", "/call"]] * 40
    run = mined_run(site, shop + [["/jobs", "/apply"]] * 200)
    named = run.profiles.get(label="Buyers")
    assert (named.is_leaf, named.sessions) == (True, 50)


def test_a_new_profile_does_not_take_the_colour_of_one_that_just_vanished(site):
    before = flat_run(site, READERS, BUYERS).profiles.get(name=READERS)
    after = flat_run(site, "/jobs /apply", BUYERS).profiles.get(name="/jobs /apply")
    assert (before.colour, after.colour) == (0, 2)


def test_masking_takes_addresses_out_of_the_rule(site):
    run = mined_run(site, [["/whois/192.0.2.77/a", "/whois/192.0.2.77/b"]] * 9 + articles())
    assert "192.0.2.77" in repr(load_tree(run).interests)
    mask_run(run)
    assert "192.0.2.77" not in repr(load_tree(run).interests)
