#!/usr/bin/env bash
# Runs the plan in this folder with Kafka's own scripts. STOCK-TOOLS.md has the procedure.
# The single quotes are awk's, and lists of brokers are written 1,2,3, or - if empty.
# shellcheck disable=SC2016
set -euo pipefail

STAGES=@STAGES@
THROTTLE=${THROTTLE:-@THROTTLE@}
CHECKSUM=@CHECKSUM@
STATE=stock-state
UNCLEAN=unclean.leader.election.enable
FAILED=1 USAGE=2 REFUSED=3 UNFINISHED=4

usage() {
  cat >&2 <<EOF
usage: BOOTSTRAP=HOST:PORT [CONFIG=client.properties] [THROTTLE=BYTES] [ALLOW=disk,unclean-election] $0 [rollback] STEP
  check          change nothing; fail on drift, or if anything is moving
  start N        submit stage N (the plan has $STAGES), throttled, with the settings that make it safe
  finish N       put the settings back, and fail unless stage N is complete and in sync
  wait N         wait until stage N has stopped moving, and then finish it
  throttle BYTES change the rate of the copies in flight
  cancel N       abort the copies of stage N, and put the settings back
  min-isr        make the plan's lasting changes of min ISR
  elect          make the first replica of each of the plan's partitions its leader
  verify         change nothing; fail unless the whole plan is in force
With rollback, each step goes the other way. Stages are undone from the last to the first.
Exit codes: 0 done, 1 a Kafka script failed, 2 bad usage or a changed file, 3 refused, 4 not finished.
EOF
  exit $USAGE
}

stop() {
  echo "STOP: $2" >&2
  exit "$1"
}

# Stops if there are lines on stdin, showing the first few. Call it at the end of a pipe.
stop_if_any() {
  awk 'NR <= 5 { print "  " $0 } END { if (NR > 5) print "  and " NR - 5 " more"; exit NR > 0 }' >&2 || stop "$@"
}

allows() { [[ ,${ALLOW:-}, == *,"$1",* ]]; }

# --- This folder ---

# stock-plan.txt has these lines, in which - is unknown:
#   file NAME CRC-32 PARTITIONS
#   topic NAME ID MIN-ISR PARTITIONS ALLOWS-UNCLEAN-ELECTIONS, as the plan found it
#   tight STAGE BROKERS, which have a volume that may have no room for the stage
planned() { tr -d '\r' <stock-plan.txt | sed -n "s/^$1 //p"; }

# gzip ends its output with a CRC-32 and a length. Git on Windows may have changed the line ends.
require_unchanged() {
  [ "$(tr -d '\r' 2>/dev/null <"$1" | gzip -1 | tail -c 8 | od -An -N4 -tx1 | awk 'NF { print $4 $3 $2 $1 }')" = "$2" ] ||
    stop $USAGE "$1 is missing, or has changed since the plan was written. This script reads it only exactly as it was. Restore it from a copy."
}

read_plan() {
  local name checksum
  require_unchanged stock-plan.txt $CHECKSUM
  planned file >"$TMP/files"
  planned topic >"$TMP/planned"
  while read -r name checksum _; do require_unchanged "$name" "$checksum"; done <"$TMP/files"
}

# --- Kafka's scripts ---

# Paths in the client properties are relative to where the operator is.
kafka() (
  cd "$CALLED_IN"
  option=--command-config
  [ "$1" != kafka-leader-election ] || option=--admin.config
  "$1$SUFFIX" --bootstrap-server "$BOOTSTRAP" "$option" "${CONFIG:-/dev/null}" "${@:2}" </dev/null >"$TMP/out" 2>"$TMP/err"
)

failed() {
  cat "$TMP/out" "$TMP/err" | grep -v '^[[:space:]]*at ' | tail -n 10 >&2 || true
  stop $FAILED "$1 failed. Mend the cause, and repeat this step."
}

ask() { kafka "$@" || failed "$1.sh"; }

act() {
  echo "+ $1.sh ${*:2}"
  ask "$@"
}

# Stops if there are lines on stdin, which script $1 should not have printed.
understood() {
  stop_if_any $FAILED "$1.sh printed something that this script does not understand, so nothing is concluded from it. Its stdout has to be Kafka's own, with no log lines."
}

# Stops unless script $1 has just printed a line that starts with $2.
confirmed() { grep -q "^$2" "$TMP/out" || echo "there is no line '$2...'" | understood "$1"; }

configure() {
  act kafka-configs --entity-type "$1" --entity-name="$2" --alter "${@:3}"
  confirmed kafka-configs 'Completed updating'
}

# Gives topic $1 the value $3 for setting $2, or with none lets it inherit.
set_or_delete() {
  if [ -n "$3" ]; then configure topics "$1" --add-config "$2=$3"; else configure topics "$1" --delete-config "$2"; fi
}

reassign() {
  act kafka-reassign-partitions --execute --reassignment-json-file "$FILE"
  confirmed kafka-reassign-partitions 'Successfully started'
}

# Turns lines of topic, partition and replicas into a reassignment file, and fails if there are none.
as_file() {
  awk 'BEGIN { printf "{\"version\":1,\"partitions\":[" }
    { printf "%s\n{\"topic\":\"%s\",\"partition\":%s,\"replicas\":[%s]}", (NR > 1 ? "," : ""), $1, $2, $3 }
    END { print "]}"; exit NR == 0 }' >"$FILE"
}

# --- Reading the cluster ---

LISTS='
  function size(list,   ids) { return list == "-" ? 0 : split(list, ids, ",") }
  function pick(list, others, wanted,   n, ids, i, out) {
    n = list == "-" ? 0 : split(list, ids, ",")
    for (i = 1; i <= n; i++) if ((index("," others ",", "," ids[i] ",") > 0) == wanted) out = out "," ids[i]
    return out == "" ? "-" : substr(out, 2)
  }
  function within(list, others) { return pick(list, others, 1) }
  function minus(list, others) { return pick(list, others, 0) }
  function same(a, b) { return minus(a, b) == "-" && minus(b, a) == "-" }
  function least(a, b) { return a + 0 < b + 0 ? a + 0 : b + 0 }'

# Describes every topic, or the one given, into NAME.partitions and NAME.topics:
#   topic partition leader replicas isr adding removing elr
#   topic id min-isr leader-throttled-replicas follower-throttled-replicas unclean-elections
# A setting that is not shown is Kafka's default, unless judge_to_act has found otherwise.
describe() {
  ask kafka-topics --describe ${2:+--topic "^${2//./[.]}\$"}
  : >"$TMP/$1.topics" && : >"$TMP/$1.partitions" && : >"$TMP/unshown" && touch "$TMP/inherited"
  awk -F '\t' -v out="$TMP/$1" -v tmp="$TMP" -v unclean="$UNCLEAN" '
    function list(name) { return field[name] ~ /^[0-9]/ ? field[name] : "-" }
    function is_list(name) { return field[name] ~ /^([0-9]+(,[0-9]+)*|N\/A)? *$/ }
    function setting(name, otherwise,   value) {
      if (!match("," field["Configs"], "," name "=([0-9:*, ]*[0-9*]|[A-Za-z]+)"))
        return (field["Topic"] " " name) in inherited ? inherited[field["Topic"] " " name] : otherwise
      value = substr("," field["Configs"], RSTART, RLENGTH)
      gsub(/.*=| /, "", value)
      return tolower(value)
    }
    BEGIN { while ((getline line <(tmp "/inherited")) > 0) { split(line, part, " "); inherited[part[1] " " part[2]] = part[3] } }
    { split("", field); sub(/\r$/, "")
      for (i = 1; i <= NF; i++) if (colon = index($i, ":")) field[substr($i, 1, colon - 1)] = substr($i, colon + 2) }
    /^[ \t]*$/ { next }
    field["Topic"] !~ /^[A-Za-z0-9._-]+$/ { print; next }
    "Configs" in field && field["PartitionCount"] ~ /^[0-9]+$/ {
      missing[field["Topic"]] += field["PartitionCount"]
      if (setting("min.insync.replicas", "") == "") print field["Topic"] >(tmp "/unshown")
      print field["Topic"], (field["TopicId"] ~ /^(A*)$/ ? "-" : field["TopicId"]), setting("min.insync.replicas", 1),
        setting("leader.replication.throttled.replicas", "-"), setting("follower.replication.throttled.replicas", "-"),
        setting(unclean, "false") >(out ".topics"); next }
    "Isr" in field && field["Partition"] ~ /^[0-9]+$/ && field["Leader"] ~ /^([0-9]+|none|-1)$/ && list("Replicas") != "-" &&
    is_list("Replicas") && is_list("Isr") && is_list("Adding Replicas") && is_list("Removing Replicas") && is_list("Elr") {
      missing[field["Topic"]]--
      print field["Topic"], field["Partition"], list("Leader"), list("Replicas"), list("Isr"),
        list("Adding Replicas"), list("Removing Replicas"), list("Elr") >(out ".partitions"); next }
    { print }
    END { for (topic in missing) if (missing[topic]) print topic, "does not have as many rows as its PartitionCount" }' "$TMP/out" |
    understood kafka-topics
}

# Runs kafka-configs.sh --describe, and writes what it shows to $TMP/configs: a line with the name of
# each topic or broker, and a line of name, key and value for each of its settings.
describe_configs() {
  ask kafka-configs --describe "$@"
  : >"$TMP/configs"
  awk -v out="$TMP/configs" '{ sub(/\r$/, "") } /^[ \t]*$/ { next }
    /^(Dynamic|All) configs for (topic|broker) [^ ]+ are:$/ { name = $5; headed = found = 1; print name >out; next }
    /^Default configs for brokers in the cluster are:$/ { name = ""; headed = 1; next }
    headed && /^ +[^ =]+=/ { if (name != "") { sub(/=/, " "); print name, $1, $2 >out }; next }
    { print } END { if (!found) print "it names no topic or broker" }' "$TMP/out" | understood kafka-configs
}

# Asks each broker itself, so it fails for one that has crashed and is still listed as in sync.
# Writes a line for each: its id, and the settings of its own that the stock --verify deletes.
describe_brokers() {
  describe_configs --entity-type brokers
  awk 'NF == 1 { if (line != "") print line; line = $1 " " }
    $2 ~ /^((leader|follower).replication.throttled.rate|replica.alter.log.dirs.io.max.bytes.per.second)$/ {
      line = line (line ~ /=/ ? "," : "") $2 "=" $3 }
    END { print line }' "$TMP/configs" >"$TMP/brokers"
}

# Sets OWN to the value that topic $1 itself has for setting $2, if any.
read_own() {
  describe_configs --entity-type topics --entity-name="$1"
  OWN=$(awk -v key="$2" '$2 == key { print $3 }' "$TMP/configs")
}

# Judges stage $1. If kafka-topics.sh does not show the min ISR of one of its topics, that is read
# from the cluster: nothing is submitted or cancelled on a guess.
judge_to_act() {
  judge "$1"
  awk 'FILENAME ~ /unshown$/ { unshown[$1] = 1; next } $4 && $1 in unshown && !said[$1]++ { print $1 }' "$TMP/unshown" "$TMP/rows" >"$TMP/unknown"
  [ -s "$TMP/unknown" ] || return 0
  describe_configs --all --entity-type topics
  awk -v unclean="$UNCLEAN" '$2 == "min.insync.replicas" && $3 ~ /^[0-9]+$/ || $2 == unclean' "$TMP/configs" >"$TMP/inherited"
  awk 'FILENAME ~ /inherited$/ { if ($2 ~ /^min/) known[$1] = 1; next } !($1 in known) { print "it shows no min ISR for", $1 }' "$TMP/inherited" "$TMP/unknown" |
    understood kafka-configs
  judge "$1"
}

# Holds each partition of the plan against stage $1 or, with no stage, the whole plan. Writes:
#   topic partition state in-stage replicas wanted leader isr adding next-stage
# The states are done, lagging, moving, waiting, reversed (moving the other way), elsewhere (on
# another of the plan's lists) and drifted.
judge() {
  describe all
  # A topic that has another id is not the plan's, and counts as gone.
  awk 'FILENAME ~ /planned$/ { if ($2 != "-") id[$1] = $2; next }
    $2 == "-" || !($1 in id) || $2 "" == id[$1]' "$TMP/planned" "$TMP/all.topics" >"$TMP/same"
  mv "$TMP/same" "$TMP/all.topics"
  local before=$((${1:-1} - 1)) after=${1:-$STAGES}
  [ -z "$BACK" ] || { before=$after && after=$((${1:-1} - 1)); }
  awk -v files="$TMP/files" -v stages="$STAGES" -v stage="${1:-0}" -v before="$before" -v after="$after" "$LISTS"'
    function load(s, suffix,   file, line, part, id) {
      file = sprintf("stages/%03d%s.json", s, suffix)
      while ((getline line <file) > 0) {
        if (split(line, part, "\"") < 9) continue
        unread[file]--
        gsub(/[^0-9]/, "", part[7]); gsub(/^[^0-9]*|[^0-9]*$/, "", part[9])
        id = part[4] " " part[7]
        if (!(id in route)) { order[++count] = id; route[id] = was[id] = wanted[id] = part[9] }
        if (suffix != "") continue
        route[id] = route[id] " " part[9]; legs[id] = legs[id] " " s
        if (s <= before) was[id] = part[9]
        if (s <= after) wanted[id] = part[9]
        if (s == stage || !stage) chosen[id] = 1
      }
      if (unread[file]) exit 1
      close(file)
    }
    # A cancel leaves the old replicas in the order of the list that it was heading for.
    function rests_on(list, goal,   i) {
      if (list == goal) return 1
      for (i = 1; i <= n && same(list, goal); i++)
        if (!same(lists[i], list) && index(list ",", within(lists[i], list) ",") == 1) return 1
    }
    BEGIN { while ((getline line <files) > 0) { split(line, fact, " "); unread[fact[1]] = fact[3] }
      for (s = 1; s <= stages; s++) { load(s, ".rollback"); load(s, "") } }
    FILENAME ~ /topics$/ { present[$1] = 1; next }
    $1 in present { seen[$1 " " $2] = $0 }
    END {
      for (k = 1; k <= count; k++) {
        id = order[k]; n = split(route[id], lists, " "); split(legs[id], leg, " ")
        $0 = id in seen ? seen[id] : id " - - - - - -"
        moving = $6 $7 != "--"; now = minus($4, $7); at = 0
        for (i = 1; i <= n; i++) if (moving ? now == lists[i] : rests_on(now, lists[i])) at = i
        if (!at) state = "drifted"
        else if (moving) state = now == wanted[id] ? "moving" : now == was[id] ? "reversed" : "elsewhere"
        else if (now == wanted[id]) state = $3 != "-" && same($5, now) ? "done" : "lagging"
        else state = rests_on(now, was[id]) || rests_on(now, wanted[id]) ? "waiting" : "elsewhere"
        print id, state, (id in chosen), $4, wanted[id], $3, $5, $6, (at && at < n ? leg[at] : "-")
      }
    }' "$TMP/all.topics" "$TMP/all.partitions" >"$TMP/rows" ||
    stop $FAILED "awk did not find in the stage files the partitions that they have. Try another awk."
}

# The judged partitions that meet an awk condition, for people.
rows() {
  awk "$LISTS $1"' { print $1 "-" $2, ($5 == "-" ? "is gone, or its topic has another id" : "is on " $5 ", in sync " $8 "; wanted " $6) }' "$TMP/rows"
}

tally() {
  awk '$4 { n[$3]++; all++ } END {
    printf "%d of %d partitions done", n["done"], all
    for (i = 1; i <= split("moving waiting lagging reversed elsewhere drifted", states, " "); i++)
      if (n[states[i]]) printf ", %d %s", n[states[i]], states[i]
    print "" }' "$TMP/rows"
}

require_no_drift() {
  rows '$3 == "drifted"'"${1:-}" |
    stop_if_any $REFUSED "drift: these are on no list of this plan, and are left alone. Check BOOTSTRAP; if somebody has moved them, they need a new plan."
}

require_nothing_moving() {
  awk '$6 $7 != "--" { print $1 "-" $2, "is moving, on", $4 }' "$TMP/all.partitions" |
    stop_if_any $UNFINISHED "${1:-a reassignment is in flight. Repeat this step once it has finished.}"
}

require_done() {
  tally
  require_no_drift ' && $4'
  rows '$4 && $3 != "done"' | stop_if_any $UNFINISHED "these are not on their lists with every replica in sync."
}

# --- Min ISR ---

UNRECORDED_HOLD="min ISR is lower than the plan found it, and no hold is recorded here. Finish the stage in the folder that started it, or put the value back by hand."

min_isr_now() { awk -v topic="$1" '$1 "" == topic { print $3 }' "$TMP/all.topics"; }

# Gives topic $1 the override $2, or none, under which min ISR is $3. With $4, a partition that has
# fewer replicas than that passes once all are in sync. Changing min ISR wipes the eligible leader
# replicas (ELR), which can leave a partition offline or a broker unable to restart.
set_min_isr() {
  describe one "$1"
  if awk "$LISTS"' $3 != "-" && $6 $7 == "--" && minus($8, $4) != "-" { print $1, $2, $4 }' "$TMP/one.partitions" | as_file; then
    echo "Taking dropped replicas of $1 out of the ELR, by submitting the same lists again."
    reassign
    describe one "$1"
  fi
  awk '$3 == "-" || $6 $7 $8 != "---" { print $1 "-" $2, "leader", $3, "ELR", $8 }' "$TMP/one.partitions" |
    stop_if_any $UNFINISHED "min ISR of $1 must not change while these have no leader, have an ELR, or are moving. Repeat this step later."
  if [ "$3" -gt "$(awk '{ print $3 }' "$TMP/one.topics")" ]; then
    awk -v n="$3" -v capped="${4:-}" "$LISTS"' size($5) < (capped ? least(n, size($4)) : n) { print $1 "-" $2, "has in sync", $5 }' "$TMP/one.partitions" |
      stop_if_any $UNFINISHED "min ISR $3 would stop writes to these. Repeat this step once more replicas are in sync."
  fi
  set_or_delete "$1" min.insync.replicas "$2"
  CHANGED=yes
}

# Writes the lasting changes, the way round that we are going: topic, from, to, and the value now
# apart from any hold.
lasting_changes() {
  { cat min-isr-changes.txt 2>/dev/null || true; } | tr -d '\r' |
    awk -v back="$BACK" -v held="$STATE/held/" 'FILENAME ~ /topics$/ { now[$1] = $3; next }
      { file = held $1; if ((getline line <file) > 0) now[$1] = line + 0; close(file)
        print $1, (back ? $3 " " $2 : $2 " " $3), ($1 in now ? now[$1] : "-") }' "$TMP/all.topics" - >"$TMP/lasting"
}

require_no_min_isr_drift() {
  awk '$4 == "-" { print $1 }' "$TMP/lasting" |
    stop_if_any $REFUSED "drift: these topics are gone, or have another id. Check BOOTSTRAP, or plan again."
  awk '$4 != $2 && $4 != $3 { print $1, "has", $4 "; the plan takes it from", $2, "to", $3 }' "$TMP/lasting" |
    stop_if_any $REFUSED "drift: min ISR has neither its old value nor its new one. Plan again."
}

# Makes the lasting changes that go down (<) or up (>).
change_min_isrs() {
  local topic to
  while read -r topic to; do
    if [ -z "$BACK" ]; then
      read_own "$topic" min.insync.replicas
      echo "$OWN" >"$STATE/before/$topic"
      set_min_isr "$topic" "$to" "$to"
    elif [ -e "$STATE/before/$topic" ]; then
      set_min_isr "$topic" "$(cat "$STATE/before/$topic")" "$to" capped
    else
      echo "Whether $topic inherited its min ISR is not recorded here, so it gets a setting of its own."
      set_min_isr "$topic" "$to" "$to" capped
    fi
  done < <(awk '$4 == $2 && $3 '"$1"' $2 { print $1, $3 }' "$TMP/lasting")
}

# The topics to hold in stage $1, with their values.
holds() {
  { cat min-isr-holds.txt 2>/dev/null || true; } | tr -d '\r' |
    awk -v stage="$(printf %03d "$1")${BACK:+.rollback}" '$1 "" == stage { print $2, $3 }'
}

# A record of a hold is the min ISR to go back to, and the topic's own setting if it had one.
hold_min_isrs() {
  local topic value now
  while read -r topic value; do
    now=$(awk -v topic="$topic" '$1 "" == topic && $4 == $2 && $3 < $2 { print $3 }' "$TMP/lasting")
    now=${now:-$(min_isr_now "$topic")}
    [ "${now:-0}" -gt "$value" ] || continue
    if [ ! -e "$STATE/held/$topic" ]; then
      read_own "$topic" min.insync.replicas
      echo "$now $OWN" >"$STATE/held/$topic"
    fi
    set_min_isr "$topic" "$value" "$value"
  done < <(holds "$1")
}

recorded() { ls -A "$STATE/$1" 2>/dev/null || true; }

release_holds() {
  local topic value own now
  while read -r topic; do
    read -r value own <"$STATE/held/$topic"
    now=$(min_isr_now "$topic")
    [ "${now:-$value}" -ge "$value" ] || set_min_isr "$topic" "$own" "$value" capped
    rm -- "$STATE/held/$topic"
    echo "$topic" >>"$TMP/released"
  done < <(recorded held)
}

# --- Unclean elections ---

# A new replica is in its partition's list from its first byte, so an unclean election can choose it
# and cut the log off. A record is the topic's own setting if it had one, and copies has a line of
# topic, partition and brokers for each copy that was submitted since.
turn_unclean_off() {
  local topic
  ! allows unclean-election || return 0
  awk "$LISTS"' $4 && $3 == "waiting" && minus($6, $5) != "-" { print $1, $2, minus($6, $5) }' "$TMP/rows" >"$TMP/copies"
  cat "$TMP/copies" >>"$STATE/copies"
  while read -r topic; do
    if [ ! -e "$STATE/unclean/$topic" ]; then
      read_own "$topic" $UNCLEAN
      echo "$OWN" >"$STATE/unclean/$topic"
    fi
    echo "Turning unclean elections off for $topic. If that is forbidden, ALLOW=unclean-election goes on without it, and can lose records."
    configure topics "$topic" --add-config $UNCLEAN=false
    CHANGED=yes
  done < <(awk 'FILENAME ~ /copies$/ { copied[$1] = 1; next } $1 in copied && $6 == "true" { print $1 }' "$TMP/copies" "$TMP/all.topics")
}

turn_unclean_on() {
  local topic
  while read -r topic; do
    if [ "$(awk -v topic="$topic" '$1 "" == topic { print $6 }' "$TMP/all.topics")" = false ]; then
      allows unclean-election || awk -v topic="$topic" "$LISTS"' $1 "" != topic { next } FILENAME ~ /copies$/ { added[$2] = added[$2] "," $3; next }
        minus(within($4, added[$2]), $3 == "-" ? "-" : $5) != "-" { print $1 "-" $2, "is on", $4 ", in sync", $5 }' "$STATE/copies" "$TMP/all.partitions" |
        stop_if_any $UNFINISHED "unclean elections stay off while these have a new replica that is out of sync. Repeat this step once it is in sync, or with ALLOW=unclean-election if its broker is gone for good."
      set_or_delete "$topic" $UNCLEAN "$(cat "$STATE/unclean/$topic")"
    fi
    rm -- "$STATE/unclean/$topic"
    echo "$topic" >>"$TMP/turned-on"
  done < <(recorded unclean)
  : >"$STATE/copies"
}

require_unclean_as_found() {
  recorded unclean | stop_if_any $UNFINISHED "unclean elections are still off for these. Finish the stage that was started last."
  touch "$TMP/turned-on"
  allows unclean-election || awk 'FILENAME ~ /turned-on$/ { back[$1] = 1; next } FILENAME ~ /planned$/ { found[$1] = $5; next }
    found[$1] == "true" && $6 != "true" && !($1 in back) { print $1 }' "$TMP/turned-on" "$TMP/planned" "$TMP/all.topics" |
    stop_if_any $UNFINISHED "these allowed unclean elections and no longer do, and no record of that is here. Finish the stage in the folder that started it, or put $UNCLEAN back by hand. If it is meant, set ALLOW=unclean-election."
}

# --- Throttles ---

# Notes the settings of the brokers that are not noted yet, such as one that was down until now.
record_brokers() {
  touch "$STATE/brokers"
  awk -v record="$STATE/brokers" 'FILENAME == record { known[$1] = 1; next } !($1 in known)' "$STATE/brokers" "$TMP/brokers" >"$TMP/new"
  cat "$TMP/new" >>"$STATE/brokers"
}

# The stock tool overwrites the throttles that it finds, and deletes them afterwards.
record_throttles() {
  record_brokers
  awk 'FILENAME ~ /rows$/ { if ($4) chosen[$1] = 1; next } FILENAME !~ /all.topics$/ { known[$1] = 1; next }
    $1 in chosen && !($1 in known) { print $1, $4, $5 }' "$TMP/rows" "$STATE/lists" "$TMP/all.topics" >"$TMP/new"
  awk '$3 != "-" { print $1, $3 }' "$TMP/new" >>"$STATE/theirs"
  # Later on, a list of another topic may be what an earlier stage left.
  [ "$BACK$1" != 1 ] || [ -s "$STATE/lists" ] || awk '$5 != "-" { print $1, $5 }' "$TMP/all.topics" >>"$STATE/theirs"
  cat "$TMP/new" >>"$STATE/lists"
}

# The topics whose follower-side list names a replica that this plan adds or drops, unless it is
# noted as the operator's.
throttled_topics() {
  [ "$STAGES" = 0 ] || awk -v file="$STATE/theirs" "$LISTS"' BEGIN { while ((getline line <file) > 0) theirs[line] = 1 }
    FILENAME ~ /topics$/ { if ($5 != "-" && !(($1 " " $5) in theirs)) list[$1] = $5; next }
    split($0, part, "\"") >= 9 && part[4] in list {
      gsub(/[^0-9]/, "", part[7]); gsub(/^[^0-9]*|[^0-9]*$/, "", part[9]); id = part[4] " " part[7]
      if (!(id in first)) { first[id] = part[9]; next }
      entries = minus(part[9], first[id]) "," minus(first[id], part[9]); gsub(/[0-9]+/, part[7] ":&", entries)
      if (within(list[part[4]], entries) != "-" && !found[part[4]]++) print part[4]
    }' "$TMP/all.topics" rollback.json reassignment.json
}

remove_throttles() {
  local name leaders followers settings
  { cut -d ' ' -f 1 "$STATE/lists" && throttled_topics; } >"$TMP/throttled"
  [ -s "$TMP/throttled" ] || [ -e "$STATE/brokers" ] || return 0
  if [ -e "$STATE/brokers" ]; then
    describe_brokers
    record_brokers
  else
    echo "No record of the throttles from before is here, so all are deleted."
  fi
  # --verify clears the topics and brokers that its file names, and would wait for one that is down.
  if awk 'FILENAME ~ /throttled$/ { wanted[$1] = 1; next } $3 != "-" { up = $3 } $1 in wanted { found[$1] = 1 }
    END { if (up != "") for (topic in found) print topic, 0, up }' "$TMP/throttled" "$TMP/all.partitions" | as_file; then
    act kafka-reassign-partitions --verify --reassignment-json-file "$FILE"
    grep -q '^Clearing topic-level' "$TMP/out" || stop $UNFINISHED "another reassignment has begun. Repeat this step once it has finished."
  fi
  while read -r name leaders followers; do
    settings=
    [ "$leaders" = - ] || settings="leader.replication.throttled.replicas=[$leaders]"
    [ "$followers" = - ] || settings="${settings:+$settings,}follower.replication.throttled.replicas=[$followers]"
    [ -z "$settings" ] || [ -z "$(min_isr_now "$name")" ] || configure topics "$name" --add-config "$settings"
  done <"$STATE/lists"
  : >"$STATE/lists"
  [ -e "$STATE/brokers" ] || return 0
  describe_brokers
  while read -r name settings; do
    configure brokers "$name" --add-config "$settings"
  done < <(awk 'FNR == NR { now[$1] = $2; next } $1 in now && $2 != "" && $2 != now[$1]' "$TMP/brokers" "$STATE/brokers")
  awk 'FNR == NR { now[$1] = $2; next } !($1 in now) || ($2 == "" && now[$1] != "")' "$TMP/brokers" "$STATE/brokers" >"$TMP/left"
  if [ -s "$TMP/left" ]; then cp "$TMP/left" "$STATE/brokers"; else rm "$STATE/brokers"; fi
}

require_nothing_borrowed() {
  recorded held | stop_if_any $UNFINISHED "min ISR of these is still held. Finish the stage that was started last."
  require_unclean_as_found
  lasting_changes
  touch "$TMP/released"
  { cat min-isr-holds.txt 2>/dev/null || true; } | awk 'FILENAME ~ /released$/ { said[$1] = 1; next }
    FILENAME ~ /lasting$/ { if ($4 == $2 || $4 == $3) said[$1] = 1; next }
    FILENAME ~ /planned$/ { found[$1] = $3; next } FILENAME ~ /topics$/ { now[$1] = $3; next }
    $2 in now && now[$2] == $3 + 0 && !said[$2]++ { print $2, "has", now[$2] ", and had", found[$2] }' \
    "$TMP/released" "$TMP/lasting" "$TMP/planned" "$TMP/all.topics" - | stop_if_any $UNFINISHED "$UNRECORDED_HOLD"
  [ ! -e "$STATE/brokers" ] || sed 's/^\([0-9]*\).*/broker \1/' "$STATE/brokers" |
    stop_if_any $UNFINISHED "these may still be throttled. Finish the last stage, with all of them up. If one is gone for good, delete its line in $STATE/brokers."
}

# The topics' settings go first: an older kafka-configs.sh cannot change a broker that has sensitive
# ones. A part that stops does not keep the next from being tried, since a throttle can be why.
put_back() {
  local part status first=0
  require_nothing_moving
  for part in release_holds turn_unclean_on remove_throttles; do
    set +e
    (
      set -e
      $part
    )
    status=$?
    set -e
    [ $first != 0 ] || first=$status
  done
  [ $first = 0 ] || exit $first
}

# --- The steps ---

abort_copies() {
  awk '$4 && ('"$1"') { print $1, $2, $5 }' "$TMP/rows" | as_file || return 0
  awk "$LISTS"' FILENAME ~ /topics$/ { min_isr[$1] = $3; next }
    $4 && ('"$1"') && size(minus($8, $9)) < least(size($8) ? size($8) : 1, least(min_isr[$1], size(minus($5, $9)))) {
      print $1 "-" $2, "has in sync", $8 ", and is adding", $9 }' "$TMP/all.topics" "$TMP/rows" |
    stop_if_any $UNFINISHED "a cancel would leave these with too few replicas in sync. Repeat this step once the old ones are."
  describe_brokers
  act kafka-reassign-partitions --cancel --preserve-throttles --reassignment-json-file "$FILE"
  judge "$2"
  rows '$4 && ('"$1"')' |
    stop_if_any $UNFINISHED "these were not cancelled. The scripts of Kafka 3.7 to 4.0.0 cannot cancel a raise: use newer ones, or let it finish."
}

# For the partitions of stage $2 that are in state $1.
require_brokers_up() {
  rows 'BEGIN { up = "'"$(cut -d ' ' -f 1 "$TMP/brokers" | paste -sd , -)"'" } $4 && $3 == "'"$1"'" && minus($6, up) != "-"' |
    stop_if_any $UNFINISHED "these need a broker that is down. Start it, and repeat this step. '${BACK:+rollback }cancel $2' puts the settings back meanwhile."
}

require_safe_to_submit() {
  [ -e "$STATE/brokers" ] || awk '/=null/' "$TMP/brokers" |
    stop_if_any $REFUSED "these brokers hide a rate, as Kafka 2.4 does, so it could not be put back. Note it, and delete it first."
  rows '$4 && $3 == "waiting" && ($7 == "-" || minus(within($6, $5), $8) != "-")' |
    stop_if_any $UNFINISHED "these have no leader, or a replica that stays is out of sync. Repeat this step once that is mended."
  require_brokers_up waiting "$1"
  [ -n "$BACK" ] || allows disk || planned tight | awk -v stage="$1" '$1 == stage { print "broker", $2 }' |
    stop_if_any $REFUSED "one of the volumes of these may have no room for this stage, and the stock tool cannot choose another. Run the plan with kafka-rf execute, which does; or make room, and set ALLOW=disk."
  holds "$1" >"$TMP/holds"
  awk "$LISTS"' FILENAME ~ /topics$/ { min_isr[$1] = $3; next }
    FILENAME ~ /lasting$/ { if ($4 == $2) min_isr[$1] = least(min_isr[$1], $3); next }
    FILENAME ~ /holds$/ { min_isr[$1] = least(min_isr[$1], $2); next }
    $4 && $3 == "waiting" && (minus($6, $5) != "-" && size($5) < min_isr[$1] || minus($5, $6) != "-" && size($6) < min_isr[$1]) {
      print $1 "-" $2, "goes from", $5, "to", $6, "under min ISR", min_isr[$1] }' "$TMP/all.topics" "$TMP/lasting" "$TMP/holds" "$TMP/rows" |
    stop_if_any $REFUSED "these have fewer replicas than a min ISR that the plan did not know of. Plan again into this folder, from input that shows it, or with --min-isr."
}

submit() {
  awk '$4 && $3 == "waiting" { print $1, $2, $6 }' "$TMP/rows" | as_file
  echo "+ kafka-reassign-partitions.sh --execute --throttle $THROTTLE --reassignment-json-file $FILE"
  if kafka kafka-reassign-partitions --execute --throttle "$THROTTLE" --reassignment-json-file "$FILE"; then
    confirmed kafka-reassign-partitions 'Successfully started'
    return
  fi
  grep -q incrementalAlterConfigs "$TMP/out" "$TMP/err" || failed kafka-reassign-partitions.sh
  # It waits a minute to throttle a broker that is down, and then submits nothing.
  describe_brokers
  awk -v rate="$THROTTLE" "$LISTS"' FNR == NR { if (gsub("rate=" rate "(,|$)", "", $2) < 2) bare = bare "," $1; next }
    $4 && $3 == "waiting" && within($5 "," $6, bare) != "-" { print $1 "-" $2 }' "$TMP/brokers" "$TMP/rows" |
    stop_if_any $FAILED "the brokers of these could not be throttled, so nothing was submitted. Repeat this step."
  echo "The brokers that are up are throttled. Submitting without the one that is down."
  reassign
}

step_check() {
  judge
  tally
  require_no_drift
  lasting_changes
  require_no_min_isr_drift
  require_nothing_moving
  rows '$7 == "-"' | stop_if_any $UNFINISHED "these have no leader, so nothing can be copied."
  awk -v back="$BACK" '$10 != "-" && (first == "" || $10 < first) { first = $10 }
    END { print "No drift, and nothing is moving." (first == "" || back ? "" : " The next stage is " first ".") }' "$TMP/rows"
}

# Goes on only if stage $1 has partitions to submit, and that is safe.
review_stage() {
  judge_to_act "$1"
  lasting_changes
  if [ -n "$BACK" ]; then
    # Submitting the old list does not cancel a raise: on newer brokers it leaves the partition stuck.
    abort_copies '$3 == "reversed"' "$1"
    rows '$4 && $3 == "elsewhere"' | stop_if_any $REFUSED "these are in another stage. Stages are undone from the last to the first."
  else
    require_no_drift
    require_no_min_isr_drift
    rows '$3 == "elsewhere"' | stop_if_any $REFUSED "these are in another stage. Stages run in order, and 'check' names the next."
  fi
  if [ -z "$(rows '$4 && ($3 == "waiting" || $3 == "reversed")')" ]; then
    [ -z "$BACK" ] || change_min_isrs '<'
    tally
    # While anything is borrowed, drift is for 'wait' to report, once it has put that back.
    [ -e "$STATE/brokers" ] || [ -n "$(recorded held)$(recorded unclean)" ] || require_no_drift ' && $4'
    echo "Nothing is left to submit. Next: ${BACK:+rollback }wait $1"
    exit 0
  fi
  require_nothing_moving
  describe_brokers
  require_safe_to_submit "$1"
}

step_start() {
  review_stage "$1"
  change_min_isrs '<'
  hold_min_isrs "$1"
  turn_unclean_off
  if [ -n "$CHANGED" ]; then
    echo "Looking at the cluster again. If this stops, '${BACK:+rollback }cancel $1' puts the settings back."
    review_stage "$1"
  fi
  record_throttles "$1"
  submit
  echo "Submitted $(rows '$4 && $3 == "waiting"' | wc -l | tr -d ' ') of $(rows '$4' | wc -l | tr -d ' ') partitions. Next: ${BACK:+rollback }wait $1"
}

step_finish() {
  judge "$1"
  require_nothing_moving "$(tally). Repeat this step once nothing is moving."
  put_back
  require_done
  require_nothing_borrowed
  echo "Stage $1 is ${BACK:+un}done, and no setting is left borrowed."
}

step_wait() {
  while judge "$1" && [ -n "$(rows '$4 && $3 == "moving"')" ]; do
    echo "$(date -u +%T) $(tally)"
    describe_brokers
    require_brokers_up moving "$1"
    sleep 10
  done
  step_finish "$1"
}

step_cancel() {
  judge_to_act "$1"
  abort_copies '$3 == "moving" || $3 == "reversed"' "$1"
  put_back
  require_nothing_borrowed
  echo "Nothing of stage $1 is in flight, and no setting is left borrowed: $(tally)."
}

step_throttle() {
  local broker
  judge
  describe_brokers
  awk "$LISTS"' FNR == NR { if ($3 != "drifted" && $9 != "-") busy = busy "," minus($5, busy); next }
    within($1, busy) != "-" { print $1 }' "$TMP/rows" "$TMP/brokers" >"$TMP/busy"
  [ -s "$TMP/busy" ] || stop $UNFINISHED "nothing of this plan is being copied. For the next stage, set THROTTLE=$1."
  [ ! -e "$STATE/brokers" ] || record_brokers
  while read -r broker; do
    configure brokers "$broker" --add-config "leader.replication.throttled.rate=$1,follower.replication.throttled.rate=$1"
  done <"$TMP/busy"
  echo "The copies in flight are throttled to $1 bytes a second. For later stages, set THROTTLE=$1."
}

step_min_isr() {
  judge
  require_nothing_borrowed
  lasting_changes
  if [ -z "$BACK" ]; then
    require_no_min_isr_drift
    require_done
  fi
  change_min_isrs '<'
  awk "$LISTS"' FILENAME ~ /lasting$/ { if ($4 == $2 && $3 > $2) rises[$1] = $3; next }
    $1 in rises && $3 != "done" && size($5) < rises[$1] { print $1 "-" $2, "is on", $5 "; wanted", $6 }' "$TMP/lasting" "$TMP/rows" |
    stop_if_any $UNFINISHED "these have too few replicas for their old min ISR. Undo the stages first, and then repeat this step."
  change_min_isrs '>'
  require_no_min_isr_drift
  echo "Every lasting change of min ISR is ${BACK:+un}done."
}

step_elect() {
  local unelected='index($6 ",", $7 ",") != 1'
  judge
  require_done
  if awk "$unelected"' { print $1, $2, $6 }' "$TMP/rows" | as_file; then
    act kafka-leader-election --election-type preferred --path-to-json-file "$FILE"
    judge
  fi
  rows "$unelected" | stop_if_any $UNFINISHED "these are not led by their first replica yet. Repeat this step."
  echo "Every partition of the plan is led by its first replica."
}

step_verify() {
  judge
  require_done
  awk "$LISTS"' FILENAME ~ /rows$/ { factor[$1, size($6)] = 1; next } FILENAME ~ /planned$/ { count[$1] = $4; next }
    count[$1] ~ /^[0-9]/ && $2 >= count[$1] && !(($1, size($4)) in factor) { print $1 "-" $2, "is on", $4 }' "$TMP/rows" "$TMP/planned" "$TMP/all.partitions" |
    stop_if_any $UNFINISHED "these were added after the plan was made, and have another replication factor. Plan for them."
  require_nothing_borrowed
  throttled_topics | stop_if_any $UNFINISHED "these are still throttled. Finish the stage that was started last."
  lasting_changes
  require_no_min_isr_drift
  awk '$4 != $3 { print $1, "has", $4 ", not", $3 }' "$TMP/lasting" |
    stop_if_any $UNFINISHED "min ISR is not yet as it should be. Run the step '${BACK:+rollback }min-isr'."
  awk "$LISTS"' FILENAME ~ /lasting$/ { min_isr[$1] = $3; next }
    $1 in min_isr && ($3 == "-" || size($5) < least(min_isr[$1], size($4))) { print $1 "-" $2, "has in sync", $5 }' "$TMP/lasting" "$TMP/all.partitions" |
    stop_if_any $UNFINISHED "these are offline or below their min ISR, so they refuse writes. Repeat this step once that is mended."
  awk 'FILENAME ~ /lasting$/ { lasting[$1] = 1; next } FILENAME ~ /planned$/ { found[$1] = $3; next }
    !($1 in lasting) && $3 < found[$1] + 0 { print $1, "has", $3 ", and had", found[$1] }' "$TMP/lasting" "$TMP/planned" "$TMP/all.topics" |
    stop_if_any $UNFINISHED "$UNRECORDED_HOLD"
  describe_brokers
  awk 'NF > 1 { print "Note: broker " $1 " has a setting that this folder has not borrowed: " $2 }' "$TMP/brokers"
  awk "$LISTS"' { n[size($6)]++ } END { for (factor in n) print n[factor], "of them at replication factor", factor }' "$TMP/rows" | sort
  echo "Verified: the plan is ${BACK:+no longer }in force, the partitions that it moves are in sync, and min ISR is as it should be."
}

# --- Starting ---

# The lines that 'kafka-rf report' lists runs from. Failing to write one stops nothing.
journal() {
  printf '{"time":"%s","event":"%s","pid":%s,%s}\n' "$(date -u +%FT%TZ)" "$1" $$ "$2" 2>/dev/null >>journal.jsonl || true
}

plain() { "$@" 2>/dev/null | tr -cd '[:alnum:]._@-' || true; }

BACK='' CHANGED=''
[ "${1:-}" != rollback ] || { BACK=yes && shift; }
case "$#:${1:-}" in
  1:check | 1:min-isr | 1:elect | 1:verify) ;;
  2:start | 2:finish | 2:wait | 2:cancel)
    [[ $2 =~ ^0*([1-9][0-9]{0,8})$ && ${BASH_REMATCH[1]} -le $STAGES ]] || stop $USAGE "there is no such stage. The plan has $STAGES."
    set -- "$1" "${BASH_REMATCH[1]}"
    ;;
  2:throttle) THROTTLE=$2 ;;
  *) usage ;;
esac
[[ $THROTTLE =~ ^[1-9][0-9]{3,17}$ ]] || stop $USAGE "give the throttle as a plain number of bytes a second, from 1000 up, such as 50000000."
[ -n "${BOOTSTRAP:-}" ] || stop $USAGE "no cluster was given. Run: export BOOTSTRAP=HOST:PORT"
# Confluent's scripts have no .sh.
SUFFIX=.sh
command -v kafka-topics.sh >/dev/null || SUFFIX=
command -v "kafka-topics$SUFFIX" >/dev/null || stop $USAGE "kafka-topics.sh is not on PATH. Add Kafka's bin folder."

CALLED_IN=$PWD
CDPATH='' cd -- "$(dirname -- "$0")"
command -v gzip >/dev/null || stop $USAGE "gzip is not on PATH. It is needed to check the plan's files."
[ -r plan.json ] || stop $USAGE "this script works only inside its plan folder."
TMP=$(mktemp -d)
FILE=$TMP/partitions.json
trap 'rm -rf "$TMP"' EXIT
if [ "$1" != check ]; then
  journal start "$(printf '"format":"kafka-rf-journal","version":1,"user":"%s","host":"%s","command":"stock-tools.sh","arguments":[%s"%s"%s]' \
    "$(plain id -un)" "$(plain uname -n)" "${BACK:+\"rollback\",}" "$1" "${2:+,\"$2\"}")"
  trap 'journal end "\"exit_code\":$?"; rm -rf "$TMP"' EXIT
  trap 'exit $UNFINISHED' INT TERM
fi
if [ "$1" != check ] && [ "$1" != verify ]; then
  { mkdir -p $STATE/held $STATE/before $STATE/unclean && touch $STATE/lists $STATE/copies; } ||
    stop $USAGE "cannot note here what has to be put back. Work in a copy of this folder that you can write to."
fi
read_plan
"step_${1//-/_}" "${@:2}"
