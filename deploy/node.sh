#!/usr/bin/env bash
# node.sh ray start ...   ends the Ray node that this script last started here, and starts another
# node.sh                 only ends it
# It goes by pid. Ray's own way goes by process name, and would take any other Ray on the machine with it.
set -euo pipefail
state=~/.pulse-node
mkdir -p "$state"

# The node holds this lock while it lives, so a pid left from before a reboot is never signalled.
exec 9>"$state/lock"
if ! flock --nonblock 9; then
    kill "$(cat "$state/pid")"
    flock --wait 60 9
fi
if [[ -e $state/pid ]]; then
    # An ended node leaves its address behind, which Ray can mistake for a head that is still running.
    rm -f "${RAY_TMPDIR:-${TMPDIR:-/tmp}}/ray/ray_current_cluster"
fi
(($#)) || exit 0

: >"$state/log"
PYTHONUNBUFFERED=1 setsid "$@" --block </dev/null >>"$state/log" 2>&1 &
echo $! >"$state/pid"
until grep -q "Ray runtime started" "$state/log"; do
    if ! kill -0 $! 2>/dev/null; then
        cat "$state/log" >&2
        exit 1
    fi
    sleep 0.2
done
