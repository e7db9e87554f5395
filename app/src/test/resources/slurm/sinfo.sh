# sinfo's layouts, formats, filters and errors.

await '[[ $(sinfo -h -o %t) == idle ]]'
check 'sinfo'
check 'sinfo -h -O GresUsed,StateComplete'
submit r -c 2 --gres=gpu:2 --wrap 'sleep 300'
await_state $r RUNNING

for options in '' -s -N -R -T -d -r -h '-t idle' '-t mix' '-t ALLOC' '-t idle,mix' '-p all' '-p other' '-n peer' '-n other' '-M peer'; do
  check "sinfo $options"
done
for options in -l -Nl -Rl; do check "sinfo $options | tail -n +2"; done
check 'sinfo -o "%a|%b|%c|%d|%f|%g|%h|%l|%m|%n|%p|%r|%s|%t|%u|%w|%z"'
check 'sinfo -o "%A|%B|%C|%D|%E|%F|%G|%H|%I|%L|%M|%N|%P|%R|%S|%T|%U|%V|%X|%Y|%Z"'
check 'sinfo -o %all | head -n 1'
check 'sinfo -o "%3P|%.9P|%&x"'
check 'sinfo -O "partition:.10,bad,CPUsState:|,Gres"'
check 'SINFO_FORMAT=%R sinfo'
check 'sinfo -t junk 2>&1 | head -n 1'
check 'sinfo -M nope'
check 'sinfo -l -o %P'
check 'sinfo --bad'

# Clients' own lines.
check 'sinfo -o %P'
check 'sinfo "-aho %F/%C"'
check 'sinfo -ahNO nodehost:100,gres:512,gresused:512,statelong | tr -s " "'
check 'sinfo -ho "%c %n %f"'
check 'sinfo -a -o "%P %G %l %p %c %m"'
