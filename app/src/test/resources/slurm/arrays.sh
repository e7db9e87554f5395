# A task's own number, its files, and holds on single tasks.
submit a -W -a 3,5-9:2 -o '%A_%3a.out' --wrap 'echo $((SLURM_JOB_ID - SLURM_ARRAY_JOB_ID)) $SLURM_ARRAY_TASK_ID $SLURM_ARRAY_TASK_COUNT $SLURM_ARRAY_TASK_MIN $SLURM_ARRAY_TASK_MAX'
check 'cat ${a}_003.out ${a}_005.out ${a}_007.out ${a}_009.out'
await_accounted "$a"
check 'sacct -nPX -j $((a + 2)) -o JobIDRaw,State | sed s/^$((a + 2))/third/'

submit b -W -a 1-2 -o 'own.%j' --wrap 'echo $SLURM_ARRAY_TASK_ID'
check 'cat own.$((b + 1)) own.$b'
submit c -W -a 1-2 --wrap true
check 'ls slurm-${c}_*'

submit d -H -a 1-4%2 -o /dev/null --wrap true
check 'squeue -h -j $d -o "%i %t %r"'
check 'scontrol release ${d}_2'
await '! squeue -h -r -j $d -o %K | grep -qx 2'
check 'squeue -h -r -j $d -o "%i %t %r" | sort'
check 'scontrol update JobId=$d ArrayTaskThrottle=1 2>/dev/null >&2; scontrol release $d 2>/dev/null; true'
await_gone "$d"
