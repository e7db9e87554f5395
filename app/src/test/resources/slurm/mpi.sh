# What --mpi shows to a task that is no MPI program. MpiIT and PmiIT have those that are.
check 'srun --mpi=nosuch true'
check 'SLURM_MPI_TYPE=nosuch srun true'
check 'srun -n 2 --mpi=none printenv SLURM_PROCID | sort'
check 'srun -n 2 --mpi=pmix sh -c "echo \$SLURM_PROCID \$PMIX_RANK \$SLURM_MPI_TYPE" | sort'
check 'srun -n 2 --mpi=pmi2 bash -c "test -S /dev/fd/\$PMI_FD && echo \$SLURM_PROCID \$PMI_RANK \$PMI_SIZE" | sort'
check 'srun -n 2 sh -c "echo \${PMI_RANK-unset} \${PMI_SIZE-unset}"'
differs 'symq has no plugin for Cray, and serves any libpmix from version 3 on' 'srun --mpi=list' <<'END'
> MPI plugin types are...
> 	none
> 	pmi2
> 	pmix
> specific pmix plugin versions available: pmix_v3,pmix_v4,pmix_v5
END
