#!/usr/bin/env bash
# Turns REFDESK_PRIVATE_HOSTS into Squid rules, then becomes Squid.
set -euf -o pipefail

hosts=${REFDESK_PRIVATE_HOSTS:-}
number=0
for entry in $(tr 'A-Z,\r' 'a-z  ' <<<"$hosts"); do
  if [[ ! $entry =~ ^[][a-z0-9_.:/][][a-z0-9_.:/-]*$ ]]; then
    echo "configuration error: REFDESK_PRIVATE_HOSTS must be a comma list of host, host:port or CIDR" >&2
    exit 1
  fi
  number=$((number + 1))
  host=$entry ports=1-65535
  if [[ $entry =~ ^(\[.*\]|[^:]*):([0-9]+)$ ]]; then
    host=${BASH_REMATCH[1]} ports=${BASH_REMATCH[2]}
  fi
  if [[ $host =~ [:/] || $host =~ ^[0-9.]+$ ]]; then
    echo "acl host$number dst ${host//[][]/}"
  else
    echo "acl host$number dstdomain -n $host"
  fi
  echo "acl ports$number port $ports"
  echo "http_access allow host$number ports$number"
done >/tmp/private-hosts.conf

exec /usr/sbin/squid -N -d 0
