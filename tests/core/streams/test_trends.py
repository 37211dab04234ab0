from profiling.core.streams.state import dump_trends, load_trends
from profiling.core.streams.trends import Trends
from profiling.core.synthetic.demo import make_demo
from tests.support.traffic import by_day


def test_saving_every_night_equals_one_unbroken_pass():
    whole, broken = Trends(), Trends()
    for _, sessions in by_day(make_demo(scale=0.5).sessions):
        broken = load_trends(dump_trends(broken))
        assert broken.learn_day(sessions) == whole.learn_day(sessions)
    assert dump_trends(broken) == dump_trends(whole)
