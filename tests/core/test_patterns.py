import polars as pl
import pytest

from profiling.core.patterns import marked_agents
from profiling.core.rules import Rules, exactly


def verdicts(agents, people=(), robots=()):
    marks = marked_agents(pl.Series(agents), Rules(people_agents=people, robot_agents=robots))
    names = {(True, False): "person", (False, True): "robot", (False, False): ""}
    return [names[pair] for pair in zip(*marks, strict=True)]


@pytest.mark.parametrize("agent", ["*", "App from *", '"App"', "App"])
def test_an_exact_entry_fits_that_text_alone(agent):
    assert verdicts([agent, "App from here", "app"], (exactly(agent),)) == ["person", "", ""]


@pytest.mark.parametrize(
    ("narrow", "broad"),
    [
        (exactly("App/1"), "App/1"),
        ("App/1", "App/1*"),
        ("App/1*", "*App/1*"),
        ("App/*", "App*"),
        ("*pp*", "*"),
    ],
)
def test_the_more_specific_entry_wins_on_either_side(narrow, broad):
    assert verdicts(["App/1"], (broad,), (narrow,)) == ["robot"]
    assert verdicts(["App/1"], (narrow,), (broad,)) == ["person"]


def test_of_equal_entries_the_peoples_wins():
    assert verdicts(["ab"], ("a*",), ("*b",)) == ["person"]
