import os
import sys
import time
from pathlib import Path

import lightning
import torch

import problem

# These learn so slowly that a step more or less shows in the result.
GRADUAL = sys.argv[1] in ("undisturbed", "preempted")


class Mean(lightning.LightningModule):
    def __init__(self) -> None:
        super().__init__()
        self.model = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.zeros_(self.model.weight)

    def on_train_batch_start(self, batch: torch.Tensor, batch_idx: int) -> None:
        if sys.argv[1] == "preempted" and self.global_step == 10 and "SLURM_RESTART_COUNT" not in os.environ:
            Path(f"waiting.{self.global_rank}").touch()
            while not self.trainer.received_sigterm:
                time.sleep(0.1)

    def training_step(self, batch: torch.Tensor) -> torch.Tensor:
        return problem.loss(self.model, self.global_rank)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.SGD(self.parameters(), lr=0.01 if GRADUAL else 0.25)


trainer = lightning.Trainer(
    accelerator="cpu", devices=2, num_nodes=2, strategy="ddp", max_steps=problem.STEPS, enable_progress_bar=False
)
mean = Mean()
trainer.fit(mean, torch.utils.data.DataLoader(torch.zeros(40)))
problem.report(mean.model, trainer.global_rank)
