#!/bin/sh
# usage: record.sh NAME COMMAND ARGS...
#
# Runs a tool for `mlir-endian lit --compare`, and keeps its arguments and what
# it wrote in $MLIR_ENDIAN_RECORD. COMMAND is already quoted for the shell.

name=$1 command=$2
shift 2
[ -n "$MLIR_ENDIAN_RECORD" ] || eval "exec $command \"\$@\""

record=$MLIR_ENDIAN_RECORD/$$
printf '%s\0' "$name" "$@" >"$record.command"

# Streams that the RUN line merged stay merged, so that their order holds.
# shellcheck disable=SC3013 # Every sh in use has -ef.
[ /dev/stdout -ef /dev/stderr ] && merge='2>&1' || merge=
eval "$command \"\$@\" >\"\$record.output\" $merge"
status=$?
cat "$record.output"

previous=
for argument; do
  file=
  case $previous in -o | --o) file=$argument ;; esac
  case $argument in -o=* | --o=*) file=${argument#*=} ;; esac
  case $file in /dev/*) ;; *) [ ! -f "$file" ] || cat -- "$file" >>"$record.output" ;; esac
  previous=$argument
done

# `not --crash` has to see the signal.
[ "$status" -le 128 ] || [ "$status" -ge 160 ] || kill "-$((status - 128))" $$
exit "$status"
