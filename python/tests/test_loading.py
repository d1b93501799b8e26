"""Discovery, importing and setup."""

import sys
from pathlib import Path

import pytest

from tau_coding.extensions import ExtensionError

EXAMPLES = Path(__file__).parents[2] / "examples" / "extensions"


def test_the_order_is_project_user_explicit_and_the_first_keeps_a_name(shop):
    for path in ["project/.tau/extensions/z.py", "user/extensions/b.py", "user/extensions/z.py"]:
        shop.write(path)
    shop.write("user/extensions/a/extension.py")
    extra = [shop.write("elsewhere/c.py"), shop.root / "user/extensions/b.py"]
    runtime = shop.load(include_project_dir=True, extra_paths=extra)
    assert runtime.extension_names == ("z", "a", "b", "c")
    (clash,) = runtime.diagnostics
    assert clash.path == shop.root / "user/extensions/z.py"
    assert "project/.tau/extensions/z.py" in clash.message


def test_hidden_names_other_files_and_the_project_are_skipped(shop):
    for path in ["_a.py", ".b.py", "_c/extension.py", "d.txt", "e/other.py"]:
        shop.write(f"user/extensions/{path}", "raise SystemExit")
    shop.write("project/.tau/extensions/f.py", "raise SystemExit")
    runtime = shop.load()
    assert (runtime.extension_names, runtime.diagnostics) == ((), ())


def test_a_manifest_wins_over_extension_py_and_may_have_a_bom(shop):
    manifest = '\ufeff[tool.tau]\r\nextensions = ["src/one/extension.py", "src/one/two.py"]\r\n'
    shop.write("repo/pyproject.toml", manifest)
    shop.write("repo/extension.py", "raise SystemExit")
    shop.write("repo/src/one/helper.py", "def setup(tau): tau.add_prompt_guideline(tau.name)")
    shop.write("repo/src/one/extension.py", "from .helper import setup")
    shop.write("repo/src/one/two.py", "from .helper import setup")
    before = list(sys.path)
    runtime = shop.load(extra_paths=[shop.root / "repo"], include_resource_dirs=False)
    assert runtime.extension_names == runtime.prompt_guidelines == ("one", "two")
    assert sys.path == before
    assert sum(name.startswith("tau_extension_one_") for name in sys.modules) == 2


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 1", "defines no setup"),
        ("async def setup(tau): pass", "plain def"),
        ("def setup(tau:", "bad.py, line 1"),
        ("import sys; sys.exit(3)", "sys.exit(3)"),
        ("import no_such_library", "pip install --target"),
        ("from . import helper", "give its folder"),
        ("from tau_agent import AgentHarness", "AgentHarness"),
        ("from tau_coding.session import CodingSession", "tauctl docs python.md"),
        ("def setup(tau): tau.register_provider(None)", "does not provide register_provider"),
        ("def setup(tau): tau.send_user_message('hi')", "not bound during setup"),
        ("def setup(tau): tau.context.cwd", "not bound during setup"),
        ("def setup(tau): tau.register_tool({})", "takes an AgentTool"),
    ],
)
def test_an_extension_that_cannot_load_is_explained(shop, source, expected):
    shop.write("user/extensions/bad.py", source)
    shop.write("user/extensions/good.py")
    assert shop.load().extension_names == ("good",)
    assert expected in shop.problems()


@pytest.mark.parametrize("manifest", ["[tool.tau", "[tool.tau]\nextensions = 'x.py'"])
def test_a_broken_manifest_and_a_missing_path_are_errors(shop, manifest):
    shop.write("user/extensions/repo/pyproject.toml", manifest)
    runtime = shop.load(extra_paths=[shop.root / "absent"])
    assert [(d.severity, d.path.name) for d in runtime.diagnostics] == [
        ("error", "pyproject.toml"),
        ("error", "absent"),
    ]


def test_a_failed_setup_frees_its_names_and_the_first_registration_wins(shop):
    def source(answer, tail=""):
        return f"""
            def setup(tau):
                tau.register_command(" /Go", lambda args, c: "{answer} " + args, aliases=("g",))
                {tail}
            """

    runtime = shop.load_sources(a=source("a", "1 / 0"), b=source("b"), c=source("c"))
    registry = runtime.build_command_registry()
    assert registry.execute(None, "/G now").message == "b now"
    assert registry.get("go").usage == "/go"
    assert not registry.execute(None, "/other").handled
    assert "ZeroDivisionError" in shop.problems()
    assert "the command go is ignored: b registered it first" in shop.problems()


def test_a_reload_sees_an_edit_of_the_same_size_and_makes_old_objects_stale(shop):
    shop.write(
        "user/extensions/pack/extension.py",
        """
        from . import words
        seen = []
        def setup(tau):
            seen.extend([tau, tau.context, tau.context.ui])
            tau.add_prompt_guideline(words.TEXT)
        """,
    )
    shop.write("user/extensions/pack/words.py", "TEXT = 'old'")
    runtime = shop.load()
    tau, context, ui = shop.seen("pack")
    shop.write("user/extensions/pack/words.py", "TEXT = 'new'")
    runtime.reset_for_reload()
    assert shop.load().prompt_guidelines == ("new",)
    for use in (lambda: tau.notify("x"), lambda: context.paths, lambda: ui.has_ui):
        with pytest.raises(ExtensionError, match="stale"):
            use()


def test_the_examples_load(shop):
    runtime = shop.load(extra_paths=[EXAMPLES])
    assert runtime.extension_names == ("ask_first", "background_job", "scratchpad", "word_count")
    assert runtime.diagnostics == ()
