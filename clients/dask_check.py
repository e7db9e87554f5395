"""dask-jobqueue never polls: it learns of a failed job from the loss of its worker."""

import os
import signal
import sys

import dask
from dask_jobqueue import PBSCluster, SLURMCluster
from distributed import Client, KilledWorker

from queue_facts import job, wait_for, was_cancelled


def main() -> None:
    dask.config.set({"distributed.scheduler.allowed-failures": 0})
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        {"pbs": PBSCluster, "slurm": SLURMCluster}[sys.argv[1]](
            cores=1,
            memory="1GB",
            walltime="00:10:00",
            log_directory="logs",
            nanny=False,
            worker_extra_args=["--host", "127.0.0.1", "--no-dashboard"],
            scheduler_options=loopback,
        ) as cluster,
        Client(cluster) as client,
    ):
        cluster.scale(jobs=2)
        client.wait_for_workers(2)
        ids = [worker.job_id for worker in cluster.workers.values()]
        assert client.submit(sum, client.map(lambda n: n * n, range(10))).result() == 285

        doomed = client.submit(lambda: os.kill(os.getpid(), signal.SIGKILL))
        assert isinstance(doomed.exception(), KilledWorker)
        wait_for(lambda: sorted(job(each)["job_state"] for each in ids) == ["F", "R"])
        (failed,) = (each for each in ids if job(each)["job_state"] == "F")
        assert job(failed)["Exit_status"] != 0

        # A worker that is asked to retire exits by itself; only closing its job is sure to cancel it.
        (running,) = set(ids) - {failed}
        cluster.sync(next(worker.close for worker in cluster.workers.values() if worker.job_id == running))
        wait_for(lambda: was_cancelled(running))


main()
