import json
import subprocess
import sys

SCRIPT = r"""
import uuid, structlog
from tgu_bridge.logs import configure_logging
configure_logging("info")
for text in ("plain", "Ст. 1\x9b\n", "\ud800"):
    structlog.get_logger().info("message", cause=text, plan_id=uuid.UUID(int=1), other=range(2))
"""


def test_any_text_is_logged_as_one_line_of_ascii_json():
    log = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, check=True).stderr
    lines = [json.loads(line) for line in log.decode("ascii").splitlines()]
    assert [line["cause"] for line in lines] == ["plain", "Ст. 1\x9b\n", "\ud800"]
    assert {(line["plan_id"][-2:], line["other"]) for line in lines} == {("01", "range(0, 2)")}
