import zipfile

from helpers import ROOT, succeed


def test_a_wheel_built_from_the_sdist_makes_a_bot_outside_the_checkout(tmp_path):
    succeed("uv", "build", "--out-dir", tmp_path, ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    names = {path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"}
    assert names == {"askalike", "askalike_rasa", "askalike_actions"}
    installed = {"cwd": tmp_path, "PYTHONPATH": str(tmp_path / "site")}
    code = "from askalike.web import pages; print(pages.__file__, pages.widget_script({}))"
    assert succeed("python", "-c", code, **installed).stdout.startswith(str(tmp_path))
    pages = [*ROOT.glob("askalike/web/static/**/*.*"), *ROOT.glob("askalike/reports/*.*")]
    assert all((tmp_path / "site" / page.relative_to(ROOT)).is_file() for page in pages)
    succeed("askalike", "init", "bot", **installed)
    installed["cwd"] = tmp_path / "bot"
    succeed("rasa", "train", **installed)
    assert "best label right" in succeed("askalike", "evaluate", **installed).stdout
