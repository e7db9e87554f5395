# How squeue and scontrol fold and unfold an array's waiting tasks.

submit a -a 0-5%1 -J some --wrap 'sleep 300'
await_state ${a}_0 RUNNING
submit s -H -a 1-19:3 --wrap true
submit t -H -a 1-9:2 --wrap true
submit o -H -a 4 --wrap true
submit l -H -a "$(seq -s, 1 3 200),500" --wrap true
await '[[ $(squeue -h -j ${a}_1 -o %r) == JobArrayTaskLimit ]]'

check 'squeue'
check 'squeue -j $a -o "%i %A %F %K"'
check 'squeue -j $a -r -o "%i %A %F %K %r"'
check 'squeue -h -j ${a}_4; squeue -h -j ${a}_4,${a}_5,${a}_0; squeue -h -j ${a}_9'
check 'squeue -h -j $(squeue -h -j ${a}_0 -o %A) -o %i'
check 'squeue -h -j $l -o %K; SLURM_BITSTR_LEN=20 squeue -h -j $l -o "%i %K"; SLURM_BITSTR_LEN=0 squeue -h -j $l -o %K'
check 'squeue -h -s -j $a'
check 'scontrol show job $a | grep -E "^JobId|StdOut"'
check 'scontrol show job ${a}_2 | head -n 1'
check 'scontrol show job ${a}_9'

# A task that is held singly.
scontrol uhold ${a}_3
check 'squeue -h -j $a -t pd -o "%i %r"'
check 'squeue -h -j $a -t pd -o "%i %r" --array-unique'
check 'squeue -h -j $a -t pd -o "%i %r" -r'
scancel $s
check 'squeue -h -j $s -t all -o "%i %T"'
