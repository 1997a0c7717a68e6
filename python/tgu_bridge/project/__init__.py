"""The sqitch project and the BPMN file: links into the checkout, which a wheel carries as files."""

from pathlib import Path

SQITCH_PROJECT = Path(__file__).parent
BPMN_FILE = SQITCH_PROJECT / "bpmn" / "createSatelliteMission.bpmn"
