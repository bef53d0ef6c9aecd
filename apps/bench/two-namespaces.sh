#!/usr/bin/env bash
# Runs a command as two MPI ranks that can reach each other only by TCP, over a virtual cable.
# Start it in an empty network namespace: unshare --net bash two-namespaces.sh COMMAND...
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

if [ "$(ip -o link | wc -l)" != "$(unshare --net ip -o link | wc -l)" ]; then
  echo "This changes the network, so it runs only under: unshare --net" >&2
  exit 2
fi

unshare --net --uts sleep infinity &
far=$!
agent=$(mktemp)
trap 'kill $far; rm -f "$agent"' EXIT
while [ "$(readlink /proc/$far/ns/net)" = "$(readlink /proc/$$/ns/net)" ]; do sleep 0.05; done
on_far() { nsenter --target $far --net --uts "$@"; }

# The addresses are of the range that is set aside for examples.
ip link add near type veth peer name far netns $far
ip address add 192.0.2.1/24 dev near
ip link set near up
ip link set lo up
on_far hostname far-node
on_far ip address add 192.0.2.2/24 dev far
on_far ip link set far up
on_far ip link set lo up

# mpirun calls this in place of ssh: with a host, and then a command for its shell.
printf '#!/bin/sh\nshift\nexec nsenter --target %s --net --uts sh -c "$*"\n' $far >"$agent"
chmod +x "$agent"

mpirun --allow-run-as-root --bind-to none --host 192.0.2.1,192.0.2.2 -n 2 \
  --mca plm_rsh_agent "$agent" --mca pml ob1 --mca btl self,tcp \
  --mca btl_tcp_if_include 192.0.2.0/24 --mca oob_tcp_if_include 192.0.2.0/24 "$@"

awk '$1 == "near:" { print "cable    " $10 " bytes sent, " $2 " received" }' /proc/$$/net/dev
