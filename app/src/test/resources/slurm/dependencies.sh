# Dependencies that are met, that wait, and that never can be.
show() {
  squeue -h -r -j "$1" -o '%i %t %r' | sort
}
submit a -H -o /dev/null --wrap 'exit 1'
submit b -H -o /dev/null --wrap true
submit c -d "afterok:$a" -o /dev/null --wrap true
submit d -d "afternotok:$a" -o /dev/null --wrap true
submit e -d "afterok:$a?afterok:$b" -o /dev/null --wrap true
submit f -d "afterok:$a" --kill-on-invalid-dep=yes -o /dev/null --wrap true
submit g -d "after:$a+60" -o /dev/null --wrap true
await 'show $c | grep -q Dependency'
check 'show $c'
check 'squeue -h -j $c,$e -o "%i %E" | sort'
scontrol release "$a"
await_gone "$d"
await_gone "$f"
await 'show $c | grep -q Never'
check 'show $c; show $e'
check 'squeue -h -j $g -o %t'
scontrol release "$b"
await_gone "$e"
check 'scontrol update JobId=$c Dependency='
await_gone "$c"
for job in "$c" "$d" "$e" "$f"; do
  await_accounted "$job"
done
check 'sacct -nPX -j $c,$d,$e,$f -o JobID,State | cut -d " " -f 1'

submit h -H -a 1-3 -o /dev/null --wrap 'test $SLURM_ARRAY_TASK_ID != 2'
submit i -a 1-3 -d "aftercorr:$h" -o /dev/null --wrap 'touch ran.$SLURM_ARRAY_TASK_ID'
scontrol release "$h"
await 'test -e ran.1 -a -e ran.3 && test $(show $i | wc -l) = 1 && show $i | grep -q Never'
check 'show $i; ls ran.*'

submit j -H -J one -o /dev/null --wrap true
submit k -J one -d singleton -o /dev/null --wrap true
await 'show $k | grep -q Dependency'
scancel "$j"
await_gone "$k"
scancel "$g" "$i"
