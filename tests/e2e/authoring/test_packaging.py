"""`cmake --install` and the Debian package."""

import configparser
import re
import shlex
import subprocess

import psutil
import pytest

from harness import BUILD, REPO, Call

EXTENSION = """
from tau_coding.extensions import ToolResultHookResult

def setup(tau):
    tau.on("tool_result", lambda event: ToolResultHookResult(content=event.result.content.upper()))
    tau.register_command("modules", lambda args, context: loaded())

def loaded():
    import sys
    files = [str(getattr(module, "__file__", "")) for module in list(sys.modules.values())]
    return " ".join(sys.path + files)
"""


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def assert_notices_are_shipped(prefix):
    notices = prefix / "share/doc/taud/third-party"
    for name in ("README", "libgrpc-dev", "python3-pip-whl", "go/std/LICENSE"):
        assert (notices / name).stat().st_size > 0
    built_from = output("go", "version", "-m", *(prefix / "bin").glob("tau-plugin-[gm]*"))
    modules = dict(re.findall(r"\tdep\t(\S+)\t(\S+)\th1:", built_from))
    assert "github.com/hashicorp/go-plugin" in modules
    for path, version in modules.items():
        assert list((notices / f"go/{path}@{version}").glob("LICENSE*")), path
    libraries = list(prefix.glob("lib/tau/python/lib/*/site-packages/*.dist-info"))
    assert libraries
    assert [library.name for library in libraries if not list(library.rglob("LICENSE*"))] == []


def test_the_main_job_runs_from_the_package_alone(tau, provider, plain_build):
    output("cpack", "--config", plain_build / "CPackConfig.cmake", "-B", tau.root / "package")
    [package] = (tau.root / "package").glob("taud_*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends")
    for name in ("libgrpc++", "libsqlite3", "libseccomp", "libcurl", "curl,", "python3 (<< 3."):
        assert name in depends
    assert "-dev" not in depends
    sources = output("dpkg-deb", "--field", package, "Built-Using")
    for name in ("abseil", "grpc", "protobuf", "markdown-it", "node-diff"):
        assert f"{name} (= " in sources
    output("dpkg-deb", "--extract", package, tau.root / "unpacked")
    prefix = tau.root / "unpacked/usr"
    assert 'ExecStart="/usr/bin/taud"' in (prefix / "lib/systemd/user/taud.service").read_text()
    assert_notices_are_shipped(prefix)

    def tauctl(*args):
        return tau.ctl(*args, program=prefix / "bin/tauctl", start=False).stdout

    (tau.project / "loud.py").write_text(EXTENSION)
    tau.configure(plugins={"guard": {"deny": ["forbidden"], "prompt": "Mind the rules."}})
    for source in (prefix / "bin/tau-plugin-hello", prefix / "bin/tau-plugin-guard", "loud.py"):
        tauctl("plugin", "install", source)
    provider.script(
        Call("hello_greet", {"name": "Ada"}, "greet"),
        Call("shell", {"command": "echo forbidden"}, "denied"),
        "Done.",
    )
    assert tauctl("run", "go") == "Done.\n"
    assert provider.last.results["greet"] == "HELLO, ADA!"
    assert "blocked" in provider.last.results["denied"]
    assert "Mind the rules." in provider.last.system

    session = tau.attach()
    in_use = session.submit("/modules").output.split()
    daemon = psutil.Process(tau.json("status")["pid"])
    for process in (daemon, *daemon.children(recursive=True)):
        in_use += process.cmdline() + [mapped.path for mapped in process.memory_maps()]
    assert str(prefix / "lib/tau/tau-keeper") in in_use
    assert [path for path in in_use if path.startswith((f"{REPO}/", f"{BUILD}/"))] == []


def test_an_install_refers_to_nothing_in_the_checkout(installed):
    links = [path.resolve() for path in installed.rglob("*") if path.is_symlink()]
    assert [link for link in links if link.is_relative_to(REPO) or not link.exists()] == []
    for file in (installed / "lib/cmake/TauSdk").iterdir():
        assert str(REPO) not in file.read_text()
    assert (installed / "share/tau/proto/tau/plugin/v1/extension.proto").exists()


def test_the_service_unit_starts_the_installed_daemon(installed):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(installed / "lib/systemd/user/taud.service")
    assert unit["Service"]["Type"] == "notify"
    assert shlex.split(unit["Service"]["ExecStart"]) == [str(installed / "bin/taud")]


@pytest.mark.parametrize("program", ["taud", "tauctl"])
def test_the_man_pages_render_cleanly_and_cover_the_help(installed, program):
    page = installed / f"share/man/man1/{program}.1"
    done = subprocess.run(["man", "--warnings", "-l", page], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    usage = output(installed / "bin" / program, "--help")
    for name in re.findall(r"--[\w-]+|(?<=^  )[a-z]+", usage, re.MULTILINE):
        assert name in done.stdout


@pytest.mark.parametrize(
    ("shell", "setup"),
    [
        ("bash --norc", "source '{share}/bash-completion/completions/tauctl'"),
        (
            "zsh --no-rcs",
            "fpath+='{share}/zsh/vendor-completions'; autoload compinit; compinit -u -D",
        ),
        ("fish --no-config", "source '{share}/fish/vendor_completions.d/tauctl.fish'"),
    ],
    ids=["bash", "zsh", "fish"],
)
def test_tab_completes_commands_options_and_files(tau, terminal, installed, shell, setup):
    (tau.project / "some-plugin").touch()
    terminal.send(shell)
    terminal.send(setup.format(share=installed / "share") + "; echo re''ady")
    terminal.wait("ready\n")
    terminal.type("tauctl plugin ins\t")
    terminal.wait("plugin install")
    terminal.type("some\t")
    terminal.wait("install some-plugin")
    terminal.type("--sh\t")
    terminal.wait("some-plugin --sha256")
    assert not tau.running()
