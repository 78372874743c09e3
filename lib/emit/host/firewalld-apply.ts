// The half of the firewalld script that is the same for every role. It brings the machine to the state that the shell
// functions rich_rules, trusted_sources and client_table print.
//
// It never reloads firewalld: a reload drops new connections while it runs, and forgets what other programs have added
// at run time. That rules out a zone or a policy of our own, since firewalld starts to use one only on a reload.

export const CLIENT_TABLE = 'cluster_firewall_clients';

const SETTINGS = String.raw`
# The rest is the same in every script.

home=/etc/cluster-firewall
# What these scripts have added. Like every list below, it has lines of: permanent|runtime ZONE rich-rule|source VALUE
record=$home/firewalld-added
table=$home/clients.nft
unit=/etc/systemd/system/cluster-firewall-clients.service
unit_link=/etc/systemd/system/firewalld.service.wants/cluster-firewall-clients.service
export LC_ALL=C

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }

zone='' old_script='' removing=false
while [ $# -gt 0 ]; do
  case $1 in
    --zone=?*) zone=$(printf '%s\n' "$1" | cut -d= -f2-) ;;
    --zone) [ $# -gt 1 ] || fail '--zone needs the name of a zone.'; shift; zone=$1 ;;
    --replace=?*) old_script=$(printf '%s\n' "$1" | cut -d= -f2-) ;;
    --remove) removing=true ;;
    *) fail "\"$1\" is not an option. Give --zone=NAME, --replace=FILE or --remove." ;;
  esac
  shift
done`;

const FUNCTIONS = String.raw`
# The lines of the first list that are, or are not, in the second.
both() { grep -Fx -f "$2" "$1" || [ $? = 1 ]; }
without() { grep -Fxv -f "$2" "$1" || [ $? = 1 ]; }

# Makes a list of the values on standard input, for the saved and the running configuration: entries ZONE KIND
entries() {
  awk -v start="$1 $2" '!/^#/ { print "permanent", start, $0; print "runtime", start, $0 }'
}

# Makes a list of the output of --list-all-zones, which is in the file named permanent or runtime.
listed() {
  awk -v mode="$1" '
    /^[^ \t]/ { zone = $1 }
    $1 == "sources:" { for (i = 2; i <= NF; i++) print mode, zone, "source", $i }
    $1 == "rule" { sub(/^[ \t]+/, ""); print mode, zone, "rich-rule", $0 }' "$1"
}

# Adds or removes a list, with one call for each configuration, zone and kind: change add|remove LIST
change() {
  verb=$1 list=$2 status=0
  cut -d' ' -f1-3 "$list" | sort -u >batches
  while read -r mode in_zone kind; do
    set -- "--zone=$in_zone"
    [ "$mode" = runtime ] || set -- --permanent "$@"
    while read -r its_mode its_zone its_kind value; do
      [ "$its_mode $its_zone $its_kind" != "$mode $in_zone $kind" ] || set -- "$@" "--$verb-$kind=$value"
    done <"$list"
    # If only some of the values fail, firewall-cmd warns of them and exits with 0.
    firewall-cmd "$@" </dev/null >said 2>&1 || status=1
    if grep -E '^(Warning|Error): ' said | grep -qvE 'ALREADY_ENABLED|NOT_ENABLED|ZONE_ALREADY_SET'; then status=1; fi
    [ $status = 0 ] || grep -vx success said >&2 || :
  done <batches
  return $status
}

# Puts a file in place in one step. An empty one is removed instead: put FILE PLACE
put() {
  if [ ! -s "$1" ]; then rm -f "$2"
  elif ! cmp -s "$1" "$2"; then cat "$1" >"$2.new" && mv "$2.new" "$2"
  fi
}

# Loads the table in a file, now and whenever firewalld starts. With an empty file, takes the table away.
set_table() {
  if [ -s "$1" ]; then
    put "$1" "$table" || return
    printf '%s\n' >unit \
      '[Unit]' 'Description=Restrict the clients of ingress and NodePorts (cluster-firewall)' \
      'After=nftables.service' 'Before=firewalld.service' \
      '[Service]' 'Type=oneshot' "ExecStart=$(command -v nft) -f $table" \
      '[Install]' 'WantedBy=firewalld.service'
    mkdir -p "$(dirname "$unit_link")" && put unit "$unit" && ln -sf "$unit" "$unit_link" && nft -f "$table"
  elif [ -e "$table" ]; then
    nft 'table inet ${CLIENT_TABLE}; delete table inet ${CLIENT_TABLE}' && rm -f "$unit_link" "$unit" "$table"
  fi
}

finish() {
  trap '' HUP INT TERM PIPE
  if [ $stage != finished ] && [ $stage != reading ]; then
    undone=true
    [ $stage = adding ] || change add to_remove || undone=false
    [ $stage != table ] || set_table old_table || undone=false
    read_state && both to_add present >added && change remove added || undone=false
    if $undone && put old_record "$record"; then say 'The script failed, and has put the firewall back as it was.'
    else say 'The script failed, and could not put the firewall back as it was. Run it again.'
    fi
  fi
  rm -rf "$work"
}

read_state() {
  firewall-cmd --list-all-zones >runtime && firewall-cmd --permanent --list-all-zones >permanent &&
    listed runtime >present && listed permanent >>present
}`;

const PLAN = String.raw`
[ "$(id -u)" = 0 ] || fail 'Run this as root.'
default_zone=$(firewall-cmd --get-default-zone) || fail 'Nothing was changed. Run this while firewalld runs.'
[ -n "$zone" ] || zone=$default_zone
old_rules=''
if [ -n "$old_script" ]; then
  old_rules=$(sed -n "s/^firewall-cmd --add-rich-rule='\(.*\)' --quiet .*/\1/p" <"$old_script")
  [ -n "$old_rules" ] || fail "--replace: $old_script adds no rule in the old way. A script that keeps a record needs no --replace."
fi

mkdir -p "$home"
exec 9<"$home"
flock 9
work=$(mktemp -d) stage=reading
cd "$work"
trap finish EXIT
trap 'exit 1' HUP INT TERM PIPE

read_state
for mode in runtime permanent; do
  grep '^[^[:space:]]' $mode | cut -d' ' -f1 | grep -Fxq -e "$zone" || fail "firewalld has no zone \"$zone\". Nothing was changed."
done
touch wanted new_table old_record old_table
[ ! -e "$record" ] || cat "$record" >old_record
[ ! -e "$table" ] || cat "$table" >old_table
if ! $removing; then
  rich_rules | entries "$zone" rich-rule >wanted
  # A source can be in one zone only.
  awk '$3 == "source" && $2 != "trusted" { print $4 }' present >in_other_zones
  trusted_sources >sources
  without sources in_other_zones | entries trusted source >>wanted
  for source in $(both sources in_other_zones); do
    say "$source is a source of another zone than trusted, and stays there. Pods work only if that zone's target is ACCEPT."
  done
  client_table >new_table
fi
[ ! -s new_table ] || nft -c -f new_table || fail 'Nothing was changed. Restricting ingress and NodePorts needs a working nft.'

without wanted present >to_add
{ cat old_record; [ -z "$old_rules" ] || printf '%s\n' "$old_rules" | entries "$zone" rich-rule; } >ours
without ours wanted >unwanted
both present unwanted >to_remove
# What somebody else has saved stays theirs, even if this script is the one that starts it.
without present old_record | sed -n 's/^permanent /runtime /p' >theirs
{ both old_record wanted; without to_add theirs; } | sort -u >new_record`;

const CHANGE = String.raw`
# The new rules go in before the old ones go out, so that traffic which both allow never stops. The record comes first,
# so that the next run can clean up even after a power cut.
stage=adding
sort -u old_record new_record >whole_record
put whole_record "$record"
change add to_add
stage=removing
change remove to_remove
stage=table
set_table new_table
put new_record "$record"
stage=finished
if $removing; then exit 0; fi

others=$(awk -v zone="$zone" '
  /^[^ \t]/ { here = $1 == zone }
  here && $1 == "target:" && $2 == "ACCEPT" { printf " everything" }
  here && /^ *(services|ports|protocols):/ { for (i = 2; i <= NF; i++) printf " %s", $i }' runtime)
[ -z "$others" ] || say "The zone $zone also allows these from every source, and this script leaves them:$others"
without present ours | without - wanted | grep -F "runtime $zone rich-rule rule family=" | cut -d' ' -f4- |
  grep -E '^rule family="ipv[46]" source address="[^"]*" ((port|protocol|icmp-type) .*" )?accept$' >unrecorded || exit 0
say "The zone $zone also has these rules. If an older script of cluster-firewall added them, give it as --replace=FILE."
sed 's/^/  /' unrecorded >&2`;

export const APPLY = [SETTINGS, FUNCTIONS, PLAN, CHANGE].join('\n');
