import lightning
import torch

import problem


class Mean(lightning.LightningModule):
    def __init__(self) -> None:
        super().__init__()
        self.model = torch.nn.Linear(1, 1, bias=False)

    def training_step(self, batch: torch.Tensor) -> torch.Tensor:
        return problem.loss(self.model, self.global_rank)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.SGD(self.parameters(), lr=0.25)


trainer = lightning.Trainer(
    accelerator="cpu", devices=2, num_nodes=2, strategy="ddp", max_steps=problem.STEPS, enable_progress_bar=False
)
mean = Mean()
trainer.fit(mean, torch.utils.data.DataLoader(torch.zeros(40)))
problem.report(mean.model, trainer.global_rank)
