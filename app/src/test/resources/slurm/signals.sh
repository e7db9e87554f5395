# Who gets a signal, and what a job hears when it is ended.

# listen NAME: notes USR1 and USR2 until the file `stop` is there.
cat >listen <<'END'
#!/bin/bash
trap 'echo $1 >>usr1' USR1
trap 'echo $1 >>usr2' USR2
case $1 in
script) ./listen child & srun -n1 --overlap ./listen first & until grep -qs first up; do sleep 0.1; done; srun -n1 --overlap ./listen second & ;;
esac
[[ -p idle ]] || mkfifo idle
exec 8<>idle
echo $1 >>up
until [[ -e stop ]]; do read -r -t 0.1 -u 8; done
wait
END
chmod +x listen
mkfifo idle

# heard COUNT OPTION...: sends USR1, and prints who got it. The USR2 that follows shows that no more will.
heard() {
  rm -f usr1 usr2
  scancel -s USR1 "${@:2}"
  await "[[ \$(wc -l <usr1) -ge $1 ]]"
  scancel -s USR2 "$a"
  await '[[ $(wc -l <usr2) -ge 2 ]]'
  sort -u usr1
}

submit a --mem=200 -o a.out --wrap 'exec ./listen script'
await '[[ $(wc -l <up) == 4 ]]'
check 'heard 2 $a'
check 'heard 1 -b $a'
check 'heard 4 -f $a'
check 'heard 1 $a.1'
check 'scancel -s USR1 $a.7'
check 'scancel $a.7'
check 'scancel $a.0'
await 'grep -q Killed a.out'
check 'squeue -h -j $a -o %T'
touch stop
await_gone "$a"

submit b --mem=200 -o b.out --wrap 'trap "echo bye; exit" TERM; sleep 600 & echo up; wait'
await 'grep -qs up b.out'
check 'scancel $b'
await_gone "$b"
check 'cat b.out; squeue -h -t all -j $b -o %T'

submit c --mem=200 -o c.out --wrap 'echo up; exec sleep 600'
await 'grep -qs up c.out'
check 'scancel -b $c'
await_gone "$c"
check 'cat c.out; squeue -h -t all -j $c -o %T'

check 'sbatch --signal=FOO@10 --wrap true'
check 'sbatch --signal=USR1@65536 --wrap true'
cat >warned <<'END'
#!/bin/bash
trap 'echo "$1 was warned"; kill $! 2>/dev/null' USR1
if [[ $1 == script ]]; then srun ./warned task & else sleep 600 >/dev/null & fi
wait
END
chmod +x warned
submit d --mem=200 -o d.out -t 1 --signal=USR1@57 --wrap 'exec ./warned script'
SBATCH_SIGNAL=B:USR1@57 submit e --mem=200 -o e.out -t 1 --wrap 'exec ./warned script'
await_gone "$d"
await_gone "$e"
check 'grep warned d.out'
check 'grep warned e.out'
