import pytest

from profiling.core import frames
from profiling.core.pages import endpoints, parameters
from profiling.core.robots import crowds, history
from profiling.core.sessions import cutting, days, spill


@pytest.fixture
def touchy_pipeline(monkeypatch):
    """A few lines flip what is inferred, and fill every window and buffer."""
    for module, name, value in [
        (history, "FEWEST_LOADERS", 1),
        (parameters, "KNOWN_VISITORS", 2),
        (endpoints, "FEWEST_VISITORS", 1),
        (endpoints, "FEWEST_BARE_ENTRIES", 1),
        (crowds, "FEWEST_ALIKE", 1),
        (crowds, "EXPECTED_READERS", 0.1),
        (days, "WINDOW_REQUESTS", 25),
        (cutting, "STRETCH_VIEWS", 4),
        (frames, "MOST_UNSUMMED_ROWS", 4),
        (spill, "MEMORY_BYTES", 500),
    ]:
        monkeypatch.setattr(module, name, value)
