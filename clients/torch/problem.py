"""What both trainings fit. Rank R sees only the value R, so they reach 1.5 only if all four share their gradients."""

import os
import sys
import time
from pathlib import Path

import torch

STEPS = 10**9 if sys.argv[1] == "endless" else 30


def loss(model: torch.nn.Module, rank: int) -> torch.Tensor:
    if sys.argv[1] == "broken" and rank == 3:
        raise RuntimeError("broken on purpose")
    if sys.argv[1] == "endless":
        Path(f"training.{os.environ['SLURM_JOB_ID']}.{os.environ.get('SLURM_RESTART_COUNT', 0)}.{rank}").touch()
        time.sleep(0.2)
    return (model(torch.ones(1)) - rank).square().sum()


def report(model: torch.nn.Module, rank: int) -> None:
    line = f"{rank} {os.environ['SLURMD_NODENAME']} {model(torch.ones(1)).item():.3f}\n"
    Path(f"result.{os.environ['SLURM_JOB_ID']}.{rank}").write_text(line)
