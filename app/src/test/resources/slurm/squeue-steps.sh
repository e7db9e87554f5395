# Steps, and jobs that have no script, in squeue and scontrol.

submit b -n 2 --gres=gpu:1 --wrap 'srun -n 2 -J pair sleep 300'
srun -Q -J alone sleep 300 >/dev/null 2>&1 &
await '[[ $(squeue -h -s -o %j | sort | xargs) == "alone batch pair" ]]'
a=$(squeue -h -n alone -o %i)
name_job a

check 'squeue -S j -O Name:7,BatchFlag:11,NumTasks:6,BatchHost:10,State:8'
check 'squeue -s -S -i'
check 'squeue -s $b.0 -o "%i %j %A %b %N"'
check 'squeue -s -j $a -O StepID,JobID,NumCPUs'
check 'scontrol show step $b.0 | head -n 3'
check 'scontrol show job $a | grep -oE "BatchFlag=.|Std"'
scontrol suspend $b
await_state $b SUSPENDED
check 'squeue -j $b'
check 'scontrol show job $b | grep -o "SuspendTime=[^ ]*"'
scontrol resume $b
