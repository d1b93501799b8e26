"""Prints the test counts in a folder that has a subfolder of reports for each suite."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

OUTCOMES = ("passed", "failed", "skipped")


def junit_outcomes(report: Path) -> Iterator[str]:
    for case in ElementTree.parse(report).iter("testcase"):
        tags = {child.tag for child in case}
        if tags & {"failure", "error"}:
            yield "failed"
        else:
            yield "skipped" if "skipped" in tags or case.get("status") == "notrun" else "passed"


def go_outcomes(report: Path) -> Iterator[str]:
    """Also prints the output of what failed, which `go test -json` has kept from the terminal."""
    events = [json.loads(line) for line in report.read_text().splitlines()]
    failed = {event.get("Package") for event in events if event["Action"] == "fail"}
    outcomes = dict(zip(("pass", "fail", "skip"), OUTCOMES, strict=True))
    for event in events:
        if event["Action"] == "build-output" or event.get("Package") in failed:
            print(event.get("Output", ""), end="")
        if "Test" in event and event["Action"] in outcomes:
            yield outcomes[event["Action"]]


def main() -> None:
    suites: dict[str, Counter[str]] = {}
    for report in sorted(Path(sys.argv[1]).glob("*/*")):
        read = go_outcomes if report.suffix == ".json" else junit_outcomes
        suites.setdefault(report.parent.name, Counter()).update(read(report))
    suites["all"] = sum(suites.values(), Counter())
    for name, counts in suites.items():
        print(f"{name}: " + ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES))


if __name__ == "__main__":
    main()
