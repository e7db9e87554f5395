import torch

import problem

torch.distributed.init_process_group("gloo")
rank = torch.distributed.get_rank()
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1, bias=False))
optimizer = torch.optim.SGD(model.parameters(), lr=0.25)
for _ in range(problem.STEPS):
    optimizer.zero_grad()
    problem.loss(model, rank).backward()
    optimizer.step()
problem.report(model.module, rank)
torch.distributed.destroy_process_group()
