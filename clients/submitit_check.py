"""submitit's AutoExecutor, which must choose Slurm by itself."""

import hashlib
import os
import subprocess
import time
from pathlib import Path

import submitit
from submitit.core.utils import FailedJobError, UncompletedJobError

from queue_facts import accounted, wait_for
from queue_facts import job as queue_record


def executor(**parameters: object) -> submitit.AutoExecutor:
    chosen = submitit.AutoExecutor("logs/%j")
    assert chosen.cluster == "slurm"
    chosen.update_parameters(**{"timeout_min": 10, "mem_gb": 1, **parameters})
    return chosen


def square(n: int) -> tuple[int, str]:
    return n * n, submitit.JobEnvironment().job_id


def place() -> tuple[int, int, int]:
    environment = submitit.JobEnvironment()
    return environment.global_rank, environment.local_rank, environment.num_tasks


def endless() -> None:
    Path("began").touch()
    time.sleep(600)


class Counter(submitit.helpers.Checkpointable):
    """Its first run lasts until the warning. The second finishes only if the checkpoint has kept the count."""

    count = 0

    def __call__(self) -> tuple[int, str]:
        self.count += 1
        if self.count == 1:
            time.sleep(600)
        return self.count, os.environ["SLURM_RESTART_COUNT"]


class Chain(submitit.helpers.Checkpointable):
    """Each step hashes the one before, so a step that is lost or repeated changes the result."""

    def __init__(self) -> None:
        self.state = 0, b""

    def __call__(self, stop_at: int | None) -> tuple[int, bytes]:
        began_at = self.state[0]
        while self.state[0] < 1000:
            if self.state[0] == stop_at and began_at == 0:
                Path("half-way").touch()
                time.sleep(600)
            self.state = self.state[0] + 1, hashlib.sha256(self.state[1]).digest()
        print("began at", began_at)
        return self.state


def check_preemption() -> None:
    undisturbed = executor().submit(Chain(), None).result()
    victim = executor(timeout_min=600, slurm_additional_parameters={"preemptible": True}).submit(Chain(), 500)
    wait_for(Path("half-way").exists)
    host = queue_record(victim.job_id)["exec_host"].split("/")[0]
    subprocess.check_call(["sbatch", "--wait", "--exclusive", "--nodelist", host, "--wrap", "true"])

    assert victim.result() == undisturbed
    assert "this job is preempted" in victim.stdout() + victim.stderr() and "began at 500" in victim.stdout()
    wait_for(lambda: accounted(victim.job_id) == "COMPLETED")
    runs = subprocess.check_output(["sacct", "-nXPD", "-o", "State", "-j", victim.job_id], text=True).split()
    assert runs == ["PREEMPTED", "COMPLETED"], runs


def main() -> None:
    # With 90 s of warning, the default, this is signalled after 30 s.
    resumed = executor(timeout_min=2).submit(Counter())

    sweep = executor(slurm_array_parallelism=2, name="a sweep").map_array(square, range(5))
    assert [job.result() for job in sweep] == [(n * n, job.job_id) for n, job in enumerate(sweep)]
    wait_for(lambda: all(job.get_info("force").get("State") == "COMPLETED" for job in sweep))
    assert executor(tasks_per_node=2).submit(place).results() == [(0, 0, 2), (1, 1, 2)]

    broken = executor().submit(int, "one")
    assert isinstance(broken.exception(), FailedJobError) and "invalid literal" in broken.stderr()
    wait_for(lambda: broken.get_info("force").get("State") == "FAILED")

    # Its tasks ignore SIGTERM, so this takes the site's kill delay.
    cancelled = executor().submit(endless)
    wait_for(Path("began").exists)
    assert cancelled.get_info("force")["State"] == "RUNNING"
    cancelled.cancel()
    wait_for(lambda: cancelled.done(force_check=True))
    assert isinstance(cancelled.exception(), UncompletedJobError) and cancelled.state.startswith("CANCELLED")

    assert resumed.result() == (2, "1")
    assert "this job is timed-out" in resumed.stdout() + resumed.stderr()
    wait_for(lambda: accounted(resumed.job_id) == "COMPLETED")

    check_preemption()


main()
