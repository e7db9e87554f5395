"""Parsl, through both of its PBS providers, or through its Slurm provider with each of two launchers."""

import os
import sys

import parsl
from parsl.config import Config
from parsl.executors import HighThroughputExecutor
from parsl.jobs.errors import TooManyJobFailuresError
from parsl.jobs.states import JobState
from parsl.executors.errors import BadStateException
from parsl.launchers import SimpleLauncher, SingleNodeLauncher, SrunLauncher
from parsl.launchers.base import Launcher
from parsl.providers import PBSProProvider, SlurmProvider, TorqueProvider
from parsl.providers.base import ExecutionProvider

from queue_facts import wait_for, was_cancelled


@parsl.python_app
def square(n: int) -> int:
    return n * n


def config(provider: ExecutionProvider) -> Config:
    executor = HighThroughputExecutor(address="127.0.0.1", max_workers_per_node=1, provider=provider)
    return Config(executors=[executor], strategy_period=1, initialize_logging=False)


def check(kind: type[ExecutionProvider], launcher: Launcher) -> None:
    def provider(worker_init: str) -> ExecutionProvider:
        class Prompt(kind):  # type: ignore[valid-type, misc]
            # Parsl would otherwise ask only once a minute.
            status_polling_interval = 1

        return Prompt(launcher=launcher, worker_init=worker_init, init_blocks=1, max_blocks=1)

    working = provider(f"export PATH='{os.environ['PATH']}'")
    with parsl.load(config(working)):
        assert sum(each.result() for each in [square(n) for n in range(10)]) == 285
        (block,) = working.resources
        assert working.status([block])[0].state == JobState.RUNNING
    wait_for(lambda: was_cancelled(block))

    with parsl.load(config(provider("exit 3"))):
        failure = square(1).exception()
        assert isinstance(failure, BadStateException | TooManyJobFailuresError), failure


if sys.argv[1] == "pbs":
    check(PBSProProvider, SimpleLauncher())
    check(TorqueProvider, SimpleLauncher())
else:
    check(SlurmProvider, SingleNodeLauncher())
    check(SlurmProvider, SrunLauncher())
