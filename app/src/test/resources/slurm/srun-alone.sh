# srun and salloc outside a job, where each makes one. Slurm may or may not say that the job has to wait.

news() { grep -v 'queued and waiting\|has been allocated\|Pending job allocation'; }

check 'srun'
check 'srun --no-such-option true'
check 'srun -n0 true'
check 'srun -t x true'
check 'srun -m x true'
check 'srun --mem=x true'
check 'srun --open-mode=x true'
check 'srun -w other true'
check 'srun --multi-prog absent'
check 'srun --jobid=999999 true'
check 'salloc --no-such-option'

check 'srun -Q -J lone -n2 -c2 --gpus-per-task=1 -l printenv SLURM_JOB_NAME SLURM_STEP_ID SLURM_CPUS_ON_NODE CUDA_VISIBLE_DEVICES | sort'
check 'srun -Q -J lone sh -c "exit 3"'
check 'srun -Q -J lone --pty true'
check 'srun -Q -i absent cat'
check 'salloc -J lone -n2 sh -c "echo \$SLURM_NTASKS \${SLURM_PROCID-none}; srun printenv SLURM_JOB_NAME; exit 7" 2>&1 | news'
check 'echo "echo \$SLURM_JOB_NAME" | SHELL=/bin/sh salloc -Q'
check 'salloc -Q no-such-program'
check 'salloc -Q -K sh -c "scancel \$SLURM_JOB_ID; exec sleep 600"'
await '! squeue -h | grep .'
await '[[ $(sacct -nPX --name lone -o End | grep -vc Unknown) == 4 ]]'
check 'sacct -nP --name lone -o JobName,State,ExitCode,AllocCPUS'

for signal in USR1 TERM; do
  rm -f up
  srun -Q sh -c 'touch up; exec sleep 600' 2>"$signal.err" &
  await 'test -e up'
  kill -s "$signal" $!
  wait $! || echo "$?" >>"$signal.err"
done
check 'grep -hv slurmstepd USR1.err TERM.err'

a=$(salloc --no-shell --exclusive 2>&1 | sed -n 's/.*Granted job allocation //p')
name_job a
check 'squeue -h -j $a -o "%j %T"; srun --jobid=$a -n2 echo a'
check 'srun -I true'
srun -J waits true 2>waits.err &
await 'grep -q queued waits.err'
check 'scancel -n waits; scancel $a'
wait $! || echo "$?" >>waits.err
check 'cat waits.err'
await_gone "$a"
check 'srun --jobid=$a true'
