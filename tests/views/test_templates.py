from django.template.loader import get_template

from tests.support.programs import ROOT


def test_every_template_compiles_and_is_used():
    folder = ROOT / "templates"
    users = [*folder.rglob("*.html"), *(ROOT / "profiling").rglob("*.py")]
    source = "".join(
        path.read_text("utf-8") for path in [*users, ROOT / "webmine_site/settings.py"]
    )
    for path in folder.rglob("*.html"):
        name = path.relative_to(folder).as_posix()
        get_template(name)
        is_djangos = name[0].isdigit()  # 404.html and the like
        assert is_djangos or f'"{name}"' in source, name
