import re
import subprocess

from harness import REPO


def test_the_guides_first_plugin_does_what_it_says(tau):
    source = tau.root / "tau-plugin-dice.go"
    source.write_text(
        re.search(r"```go\n(.*?)```", (REPO / "docs/plugins.md").read_text(), re.S)[1]
    )
    build = ["go", "build", "-trimpath", "-o", f"{tau.plugins_dir}/", source]
    subprocess.run(build, cwd=REPO, check=True)
    tau.ctl("reload")
    assert re.fullmatch(r"rolled [1-6]\n", tau.ctl("call", "roll").stdout)
    refused = tau.ctl("call", "read", '{"path": ".env"}', status=1)
    assert "blocked by dice: .env is private" in refused.stderr
    assert "rolled" in tau.ctl("run", "--provider", "echo", "call roll {}").stdout
    assert "tau-plugin-dice" in tau.ctl("trace").stdout
