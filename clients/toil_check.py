"""Toil, which runs this file again in its workers."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from toil.common import Toil
from toil.exceptions import FailedJobsException
from toil.job import Job

from queue_facts import accounted, wait_for

SMALL = {"cores": 1, "memory": "1G", "disk": "10M"}


def square(n: int) -> int:
    return n * n


def add(numbers: list[int]) -> int:
    return sum(numbers)


def total(job: Job) -> object:
    squares = [job.addChildFn(square, n, **SMALL).rv() for n in range(4)]
    return job.addFollowOnFn(add, squares, **SMALL).rv()


def killed() -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def endless(began: Path) -> None:
    began.write_text(os.environ["SLURM_JOB_ID"])
    time.sleep(600)


def run(name: str, root: Job) -> object:
    options = Job.Runner.getDefaultOptions(name)
    options.batchSystem = "slurm"
    options.workDir = os.getcwd()
    options.retryCount = 0
    options.statePollingWait = 1
    with Toil(options) as toil:
        return toil.start(root)


def main() -> None:
    began = Path("began").absolute()
    if sys.argv[1] == "endless":
        run("endless", Job.wrapFn(endless, began, **SMALL))
    assert run("total", Job.wrapJobFn(total, **SMALL)) == 14
    try:
        run("killed", Job.wrapFn(killed, **SMALL))
        raise AssertionError("the failure went unseen")
    except FailedJobsException:
        pass

    leader = subprocess.Popen([sys.executable, __file__, "endless"])
    wait_for(lambda: began.exists() and began.read_text() != "")
    leader.send_signal(signal.SIGINT)
    wait_for(lambda: accounted(began.read_text()) == "CANCELLED")
    leader.wait()


if __name__ == "__main__":
    main()
