# shellcheck shell=bash disable=SC2154
# The tables give, by command, its options; by command and option, its values; and by command, its operands.
# A word such as @jobs stands for a list.

# Prints what a word of the tables stands for, one a line.
_symq_list() {
  case $1 in
    @jobs) _symq_ask qselect ;;
    @slurm-jobs) _symq_ask squeue -h -o %F | sort -un ;;
    @queues) _symq_ask qstat -Q | awk 'NR > 2 { print $1 }' ;;
    @hosts) _symq_ask pbsnodes -a | awk '/^[^ \t]/ { print $1 }' ;;
    @reservations) _symq_ask pbs_rstat -B | awk 'NF { print $NF }' ;;
    @users) compgen -u ;;
    *) printf '%s\n' "$1" ;;
  esac
}

# By way of symq, as the command of that name on the PATH may be another system's.
_symq_ask() {
  # ssh might ask for a password.
  [[ ${SYMQ_SPOOL-} != ssh://* ]] || return 0
  (exec -a "$1" symq "${@:2}") </dev/null 2>/dev/null
}

_symq() {
  local command=${1##*/} typed=$2 previous=$3 choices choice word
  if [[ $command == symq ]] && ((COMP_CWORD > 1)); then
    if [[ ${COMP_WORDS[1]} != help ]]; then
      command="symq ${COMP_WORDS[1]}"
    fi
  fi
  # bash breaks --name=value into three words.
  if [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ ${_symq_values["$command $previous"]+known} ]]; then
    read -ra choices <<<"${_symq_values["$command $previous"]}"
  elif [[ $typed == -* ]]; then
    read -ra choices <<<"${_symq_options["$command"]-}"
  else
    read -ra choices <<<"${_symq_operands["$command"]-}"
  fi

  COMPREPLY=()
  for choice in "${choices[@]}"; do
    if [[ $choice == @files ]]; then
      compopt -o default 2>/dev/null
      continue
    fi
    # Not compgen -W, which would expand the names.
    while IFS= read -r word; do
      printf -v word %q "$word"
      if [[ $word == "$typed"* ]]; then
        COMPREPLY+=("$word")
      fi
    done < <(_symq_list "$choice")
  done
}

# Only the commands that are symq's, so that another system's qsub keeps its own completion.
_symq_register() {
  local command symq
  symq=$(type -P symq)
  for command in "${!_symq_options[@]}"; do
    if [[ $command != *' '* && $(type -P "$command") -ef $symq ]]; then
      complete -F _symq "$command"
    fi
  done
}

_symq_register
