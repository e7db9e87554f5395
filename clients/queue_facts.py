"""What the queue itself says, to hold against what a client believes."""

import json
import subprocess
import time
from collections.abc import Callable
from typing import Any

DELETED = 271


def job(job_id: str) -> dict[str, Any]:
    (record,) = json.loads(subprocess.check_output(["qstat", "-x", "-f", "-F", "json", job_id]))["Jobs"].values()
    return record


def wait_for(condition: Callable[[], bool]) -> None:
    """The whole check runs under a time limit."""
    while not condition():
        time.sleep(0.2)
