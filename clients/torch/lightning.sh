#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=0-00:10:00
#SBATCH --signal=SIGUSR1@90
srun python train_lightning.py "$1"
