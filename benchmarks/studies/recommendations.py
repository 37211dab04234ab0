"""Each method and kind of evidence: python -m benchmarks.studies.recommendations FILE...

A FILE is a log or, if it ends in .txt.gz, one visit a line with its pages separated by spaces.
"""

import gzip
import sys
from pathlib import Path

from profiling.core.evaluation.recommendations import EARLIER_SHARE, MOST_STEPS, Exam, evaluate
from profiling.core.recommendations.learning import Past, learn
from profiling.core.recommendations.ranking.questions import sample_steps
from profiling.core.recommendations.settings import METHODS, USUAL_LENGTH
from profiling.core.sessions.reading import read_logs
from profiling.core.sessions.table import Sessions


def read(path: str) -> Sessions:
    if not path.endswith(".txt.gz"):
        return read_logs([path]).sessions
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return Sessions.from_lists(map(str.split, lines))


def with_fewer_people(sessions: Sessions, min_people: int) -> str:
    """What the safety rule costs: the blend, and the better of Markov and sequential rules."""
    cut = int(len(sessions) * EARLIER_SHARE)
    steps = sample_steps(sessions.take(slice(cut, None)), MOST_STEPS)
    exam = Exam(steps, steps.session, len(sessions.urls))
    recommender = learn(Past(sessions.take(slice(cut)), min_people=min_people))
    learned, *simple = (
        exam.reciprocal_ranks(exam.answers(recommender, method)).mean()
        for method in ("learned", "markov", "rules")
    )
    return f"{learned:.3f} / {max(simple):.3f}"


def column(path: str) -> dict[str, str]:
    sessions = read(path)
    result = evaluate(sessions)
    usual = (score for score in result["scores"] if score["length"] == USUAL_LENGTH)
    return {
        "": Path(path).name,
        "Sessions; steps tested": f"{len(sessions):,}; {result['steps']:,}",
        **{METHODS[score["method"]]: f"{score['mrr'].value:.3f}" for score in usual},
        "Lead over the best other": str(result["lead"]),
        **{
            kind: f"{round(1000 * lost.value)} ± {1000 * (lost.high - lost.value):.0f}"
            for kind, lost in result["evidence"]
        },
        **{f"Fewest people: {count}": with_fewer_people(sessions, count) for count in (2, 1)},
    }


if __name__ == "__main__":
    columns = [column(path) for path in sys.argv[1:]]
    for row in columns[0]:
        print("|", " | ".join([row, *(each[row] for each in columns)]), "|")
