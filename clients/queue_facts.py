"""What the queue itself says, to hold against what a client believes."""

import json
import subprocess
import time
from collections.abc import Callable
from typing import Any


def job(job_id: str) -> dict[str, Any]:
    (record,) = json.loads(subprocess.check_output(["qstat", "-x", "-f", "-F", "json", job_id]))["Jobs"].values()
    return record


def was_cancelled(job_id: str) -> bool:
    record = job(job_id)
    return record["job_state"] == "F" and "deleted" in record["comment"]


def accounted(job_id: str) -> str:
    """Its state in Slurm's words, less any "by UID"."""
    return subprocess.check_output(["sacct", "-nXP", "-o", "State", "-j", job_id], text=True).strip().split(" ")[0]


def wait_for(condition: Callable[[], bool]) -> None:
    """The whole check runs under a time limit."""
    while not condition():
        time.sleep(0.2)
