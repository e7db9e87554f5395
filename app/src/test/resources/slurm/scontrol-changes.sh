# The verbs of scontrol that change a job.
submit finished -W -o /dev/null --wrap true
submit waiting -b now+1day -t 10 -o /dev/null --wrap true
submit running --no-requeue -t 10 -o /dev/null --wrap 'sleep 600'
await_state "$running" RUNNING

for verb in hold release requeue; do
  check "scontrol $verb 9999999"
  check "scontrol $verb x"
  check "scontrol $verb"
done
check 'scontrol hold $finished'
check 'scontrol requeue $waiting'
check 'scontrol requeue $running'
check 'scontrol suspend $waiting'
check 'scontrol resume $running'
check 'scontrol nonsense'
check 'scontrol update'

check 'scontrol hold $waiting; squeue -h -j $waiting -o "%t %r"'
check 'scontrol release $waiting; scontrol uhold $waiting; squeue -h -j $waiting -o "%t %r"'
check 'scontrol suspend $running; squeue -h -j $running -o %T'
check 'scontrol resume $running; squeue -h -j $running -o %T'

for keys in Colour=red red TimeLimit=x Partition=x Dependency=x ''; do
  check "scontrol update JobId=\$waiting $keys"
done
check 'scontrol update JobId=9999999 Name=a'
check 'scontrol update JobId=$running NumCPUs=2'
check 'scontrol update JobId=$running Dependency=afterok:$waiting'
for keys in 'TimeLimit=+5 Name=b' 'timelimit-=3 Comment=why' TimeLimit=UNLIMITED 'NumCPUs=3 MinCPUsNode=3 MinMemoryNode=512'; do
  check "scontrol update JobId=\$waiting $keys; squeue -h -j \$waiting -o '%j %l %k %C %m'"
done
check 'scontrol update job $running TimeLimit=20 JobName=c Comment=half; squeue -h -j $running -o "%j %l %k"'

submit again -o again.out --wrap 'srun sh -c "touch up; exec sleep 600"'
await 'test -e up'
scontrol requeuehold "$again"
await 'grep STEP again.out'
check 'grep STEP again.out'
scancel "$again"

check 'scontrol update NodeName=peer State=drain'
check 'scontrol update NodeName=x State=drain Reason=fan'
check 'scontrol update NodeName=peer State=drain Reason=fan; sinfo -ho "%n %E"'
check 'scontrol update NodeName=peer State=resume; sinfo -ho "%n %E"'
scancel "$waiting" "$running"
