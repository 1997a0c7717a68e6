"""`tgu doctor`: whether a pod with these settings could work."""

import asyncio
import sys

import click

from tgu_bridge.cli.doctor import examine
from tgu_bridge.cli.terminal import literal, print_line

STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red"}


@click.command("doctor")
def command() -> None:
    """Check each dependency that the TGU_* variables name, and say how to mend what is wrong.

    It changes nothing anywhere. The exit status is 1 if a check fails; warnings leave it 0.
    """
    findings = asyncio.run(examine())
    width = max(len(finding.topic) for finding in findings) + 1
    for topic, verdict, finding, advice in findings:
        print_line((f"{verdict:<5}", STYLES[verdict]), topic.ljust(width), literal(finding))
        if advice:
            print_line(" " * (5 + width), literal(advice))
    sys.exit(1 if any(finding.verdict == "fail" for finding in findings) else 0)
