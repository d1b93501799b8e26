import re
import subprocess

from harness import REPO


def rows():
    lines = (REPO / "docs/compatibility.md").read_text().splitlines()
    headings = ("| Feature |", "| --- |")
    return [line for line in lines if line.startswith("|") and not line.startswith(headings)]


def test_each_row_names_tests_that_exist():
    pattern = r"^(def test_|func Test)\w+"
    command = ["grep", "-rhoE", "--include=test_*.py", "--include=*_test.go", pattern]
    found = subprocess.check_output([*command, "tests", "sdk", "plugins"], cwd=REPO, text=True)
    defined = set(found.split())
    assert rows()
    for row in rows():
        named = re.findall(r"`(\w+)`", row.rsplit("|", 2)[1])
        assert named, f"no test for {row}"
        assert set(named) <= defined, row
