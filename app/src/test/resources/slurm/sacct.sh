# Finished, running and waiting jobs in sacct: the clients' commands, the formats and the filters.

submit a -J 'acct a long name' --comment 'a remark' --wckey=key -t 5 --mem=2G -c 2 --gres=gpu:1 --wrap 'exit 4'
submit b -J acct-killed --mem=1500 --wrap 'kill -9 $$'
submit c -J acct-fine --mem=100 -t 1-2:03 -D /tmp -o /dev/null --wrap true
printf '#!/bin/sh\necho held\n' >held.sh
submit d -J acct-held -H -n 2 --mem-per-cpu=1500 held.sh
submit e -J acct-running --mem=100 --wrap 'touch up; exec sleep 600'
submit f -J acct-high --mem=100 --wrap 'exit 200'
for job in $a $b $c $f; do await_accounted "$job"; done
await 'test -e up && sacct -nP -j $e.batch -o State | grep RUNNING && sacct -nP -j $d | grep PENDING'
all=$a,$b,$c,$d,$e

check 'sacct -j $all'
check 'sacct -b -j $a -j $b'
check 'sacct -o JobID,State,NodeList --parsable2 -j $c -j $d -j $e'
check 'sacct -X --noheader --format=jobid,state%20 --job $all'
check 'sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime $(date -d "2 days ago" +%FT%H:00) --endtime now --name acct-fine'
check 'sacct -n -j $a,$b --format JobIDRaw,State,ExitCode -P -S 1970-01-02 -E now+1day'
check 'sacct -P --delimiter ";;" -n --units G --allocations -j $all -o User,Group,JobId,JobName,Elapsed,ReqMem,AllocCPUS,ReqCPUS,Timelimit,State,TotalCPU,MaxRSS,Partition,Submit,Start,End,ReqTRES'
check 'sacct --helpformat'
check 'sacct --format=$(sacct --helpformat | xargs printf %s,) --parsable --jobs=$a | sed -n 1p'
check 'sacct -X -j $a -o ALL | sed -n 1,2p'
check 'sacct -X -j $a -l | sed -n 1,2p'
check 'sacct -p -j $a,$d -o JobID,Account,AllocNodes,AssocID,Cluster,Comment,DerivedExitCode,Eligible,GID,Layout,NCPUS,NNodes,NTasks,QOS,QOSRAW,ReqCPUFreq,ReqNodes,Reservation,Suspended,TimelimitRaw,UID,WCKey,WorkDir'
check 'sacct -X -nP -j $c -o WorkDir'
check 'sacct -X -j $a -o jobn%-6,state%3,jobid%7,elapsed%3,submit%-22,ncpus%-3,timelimit%12,st,nn'
check 'SACCT_FORMAT=user,jobid sacct -X -j $a; SACCT_FORMAT=user sacct -X -j $a -o cluster -b'
check 'SLURM_TIME_FORMAT="at %%" sacct -nP -X -j $a,$d -o Submit,End'
check 'for unit in --units=K --units=m --units=T --noconvert; do sacct -nPX -j $a,$b -o ReqMem,ReqTRES $unit; done'
check 'sacct -nP -j $a.batch,$b.7 -o JobID; sacct -nPX -j $a.batch -o JobID'
check 'sacct -j 79999'
check 'sacct -B -j $d'

names='acct a long name,acct-killed,acct-fine,acct-held,acct-running'
ids() { sacct -nPX -o JobID --name "$names" "$@" | xargs; }
check 'ids -S now-1hour'
check 'ids -s R; ids -s F; ids -s F -S now-1hour; ids -s failed,CD -S now-1hour -E now; ids -s F -j $all'
check 'ids -j $all -r all; ids -j $all -r other; ids -j $all -A root -q normal -u root -g root; ids -j $all -u nobody'
check 'ids -j $all -N peer; ids -j $all -N other; ids -j $all -i 1; ids -j $all -i 2-3; ids -j $all -W key'
check 'ids -j $all -k 5; ids -j $all -k 1 -K 2-0; ids -j $all -M peer; ids -j $all -M other; ids -j $all -E now-1hour'

differs 'a status above 128 is shown whole, as in Slurm since 25.11' 'sacct -nPX -j $f -o ExitCode' <<'END'
> 200:0
END

scancel "$d" "$e"
await_accounted "$d,$e"
check 'sacct -b -j $d,$e'
check 'sacct -nP -j $d,$e -o JobID,State,ExitCode,NodeList,Start'

for bad in '-o foo' '-j abc' '-j 1.abc' '-s foo' '-s CG' '-S foo' '-S 2020-01-02 -E 2020-01-01' '-u nosuch' '-i x' \
  '-k x' '-F x' --units=x -B '-B --env-vars -j 1' --whole-hetjob=x --foo -Z -j 1; do
  check "sacct $bad"
done
