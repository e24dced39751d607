#!/usr/bin/env bash
# Turns REFDESK_PRIVATE_HOSTS and the proxy variables into Squid rules, then becomes Squid.
set -euf -o pipefail

HOST='^[][a-z0-9_.:/][][a-z0-9_.:/-]*$'
NAME='^[a-z0-9_.-]*[a-z][a-z0-9_.-]*(:[0-9]{1,5})?$'
IPV4='^([0-9]{1,3}\.){3}[0-9]{1,3}([:/][0-9]{1,5})?$'
IPV6='^\[?([0-9a-f]{0,4}:){2,7}[0-9a-f]{0,4}]?(/[0-9]{1,3})?$'
PROXY_URL='^([Hh][Tt][Tt][Pp]://)?(([^[:space:]]+)@)?([[:alnum:]_.-]+)(:([0-9]+))?/?$'
number=0

refuse() {
  echo "configuration error: $1" >&2
  exit 1
}

entries() {
  tr 'A-Z,\r' 'a-z  ' <<<"$1"
}

# Prints RULE for one host, host:port or CIDR. With a dot as PREFIX, a name covers its subdomains.
rule_for() {
  local rule=$1 host=$2 prefix=${3:-} ports=1-65535
  number=$((number + 1))
  if [[ $host =~ ^(\[.*\]|[^:]*):([0-9]+)$ ]]; then
    host=${BASH_REMATCH[1]} ports=${BASH_REMATCH[2]}
  fi
  if [[ $host =~ [:/] || $host =~ ^[0-9.]+$ ]]; then
    echo "acl host$number dst ${host//[][]/}"
  else
    echo "acl host$number dstdomain -n $prefix$host"
  fi
  echo "acl ports$number port $ports"
  echo "$rule host$number ports$number"
}

# Sends the requests that the ACL matches through the proxy in the named variable, if it is set.
parent_for() {
  local name=$1 acl=$2 lower=${1,,} url
  read -r url < <(tr -d '\r' <<<"${!lower:-${!name:-}}")
  [ -n "$url" ] || return 0
  [[ $url =~ $PROXY_URL ]] || refuse "$name must be http://host:port or http://user:password@host:port"
  local login=${BASH_REMATCH[3]} host=${BASH_REMATCH[4]} port=${BASH_REMATCH[6]:-80}
  # Squid counts a refused tunnel as a failure of the parent, and would give up on it after ten.
  local options="no-query no-digest no-netdb-exchange connect-fail-limit=1000000000"
  echo "cache_peer $host parent $port 0 name=$lower $options ${login:+login=$login}"
  echo "cache_peer_access $lower allow $acl"
  echo "never_direct allow $acl"
  # Some companies' name servers ignore questions about public names.
  echo "dns_retransmit_interval 1 second"
  echo "dns_timeout 2 seconds"
}

{
  for entry in $(entries "${REFDESK_PRIVATE_HOSTS:-}"); do
    [[ $entry =~ $HOST ]] ||
      refuse "REFDESK_PRIVATE_HOSTS must be a comma list of host, host:port or CIDR"
    rule_for "http_access allow" "$entry"
  done

  parent_for HTTP_PROXY '!tunnel'
  parent_for HTTPS_PROXY tunnel

  # NO_PROXY is shared with other programs, so a form that only they know is passed over.
  for entry in $(entries "${no_proxy:-${NO_PROXY:-}}"); do
    name=${entry#\*}
    if [ -z "$name" ]; then
      echo "always_direct allow all"
    elif [[ $name =~ $NAME || $name =~ $IPV4 || $name =~ $IPV6 ]]; then
      rule_for "always_direct allow" "${name#.}" .
    fi
  done
} >/tmp/settings.conf

exec /usr/sbin/squid -N -d 0
