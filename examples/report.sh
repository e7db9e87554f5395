#!/bin/sh
# Says where a run file's process is. The programs that bridge.run and flow.run name are links to this file.
cpus=$(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
echo "$SYMQ_RANK/$SYMQ_SIZE ${0##*/} processor=$SYMQ_PROCESSOR field=$SYMQ_FIELD host=$SYMQ_HOST gpu=$CUDA_VISIBLE_DEVICES cpus=$cpus"
