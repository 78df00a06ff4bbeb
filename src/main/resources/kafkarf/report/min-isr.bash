# The functions with which a runbook changes min ISR using Kafka's own scripts. Three groups go into
# RUNBOOK.md, where the operator has set BOOTSTRAP and CONFIG: the shared ones, those for holds, and
# those for lasting changes. Only an empty line parts them.
# A "return" inside a piped loop ends the loop with that status, which the function then returns.
# shellcheck shell=bash disable=SC2015

topic_config() { kafka-configs.sh --bootstrap-server "$BOOTSTRAP" --command-config "$CONFIG" --entity-type topics --entity-name "$@" </dev/null; }
topic_rows() { kafka-topics.sh --bootstrap-server "$BOOTSTRAP" --command-config "$CONFIG" --describe --topic "^$(printf %s "$1" | sed 's/[.]/[.]/g')\$" </dev/null; }
safe_to_change() {
  ROWS=$(topic_rows "$1") || return 1
  if printf '%s\n' "$ROWS" | grep -E "Leader: (none|-1)|[[:space:]]Elr: [0-9]|Removing Replicas: [0-9]${2:+|$2}"; then
    echo "STOP: these partitions of $1 have no leader, have an ELR, or are moving. Wait, then repeat this step."
    echo "If an Elr names a broker that is not among the Replicas, first run: resubmit_lists $1"
    return 1
  fi
}
resubmit_lists() {
  topic_rows "$1" | sed -n '/Adding Replicas/d; s/.*Topic: \([^[:space:]]*\).*Partition: \([0-9]*\).*Replicas: \([0-9,]*\).*[[:space:]]Elr: [0-9].*/{"topic":"\1","partition":\2,"replicas":[\3]}/p' |
    paste -sd, - | sed 's/.*/{"version":1,"partitions":[&]}/' >resubmit.tmp &&
    kafka-reassign-partitions.sh --bootstrap-server "$BOOTSTRAP" --command-config "$CONFIG" --execute --reassignment-json-file resubmit.tmp
}
record_min_isr() {
  mkdir -p min-isr-before min-isr-set && awk '{print FILENAME ~ /holds/ ? $2 : $1}' min-isr-*.txt | sort -u | while read -r TOPIC; do
    [ -e "min-isr-before/$TOPIC" ] || { topic_config "$TOPIC" --describe >min-isr.tmp && mv min-isr.tmp "min-isr-before/$TOPIC"; } || return 1
    OWN=$(own_min_isr "$TOPIC"); echo "$TOPIC: ${OWN:+its own setting, }${OWN:-inherited}"
  done
}
own_min_isr() { sed -n 's/^ *min[.]insync[.]replicas=\([0-9]*\).*/\1/p' "min-isr-before/$1"; }
put_min_isr() {
  if [ -n "$2" ]; then topic_config "$1" --alter --add-config "min.insync.replicas=$2"
  elif OWN=$(topic_config "$1" --describe); then
    ! printf '%s\n' "$OWN" | grep -q '^ *min[.]insync[.]replicas=' || topic_config "$1" --alter --delete-config min.insync.replicas
  else return 1; fi
}
recorded() { [ -e "min-isr-before/$1" ] || { echo "STOP: run record_min_isr first."; return 1; }; }

hold_min_isr() {
  awk -v s="$1" '$1 "" == s {print $2, $3}' min-isr-holds.txt | while read -r TOPIC VALUE; do
    recorded "$TOPIC" && safe_to_change "$TOPIC" && put_min_isr "$TOPIC" "$VALUE" || return 1
  done
}
restore_min_isr() {
  awk -v s="$1" '$1 "" == s || $1 == s ".rollback" {print $2}' min-isr-holds.txt | sort -u | while read -r TOPIC; do
    recorded "$TOPIC" && safe_to_change "$TOPIC" "Adding Replicas" &&
      put_min_isr "$TOPIC" "$(cat "min-isr-set/$TOPIC" 2>/dev/null || own_min_isr "$TOPIC")" || return 1
  done
}

enough_in_sync() {
  printf '%s\n' "$ROWS" | awk -v n="$2" -v capped="$3" '/Partition: / {
    for (i = 1; i < NF; i++) { if ($i == "Replicas:" && $(i - 1) !~ /ing$/) all = split($(i + 1), a, ","); if ($i == "Isr:") isr = split($(i + 1), a, ",") }
    if (isr < n && !(capped && isr == all)) { print; short = 1 } } END { exit short }' ||
    { echo "STOP: these partitions of $1 have fewer than $2 in sync. Wait, then repeat this step."; return 1; }
}
as_planned() {
  NOW=$(printf '%s\n' "$ROWS" | sed -n 's/.*min[.]insync[.]replicas=\([0-9]*\).*/\1/p')
  awk -v t="$1" -v n="${NOW:-1}" '$1 "" == t {exit !($2 == n || $3 == n)}' min-isr-changes.txt ||
    { echo "STOP: $1 has min.insync.replicas $NOW, which is neither its old value nor its new one. Plan again."; return 1; }
}
set_min_isr() {
  awk -v way="$1" '($3 > $2) == (way == "up") {print $1, $3}' min-isr-changes.txt | while read -r TOPIC VALUE; do
    recorded "$TOPIC" && safe_to_change "$TOPIC" "Adding Replicas" && as_planned "$TOPIC" &&
      { [ "$1" != up ] || enough_in_sync "$TOPIC" "$VALUE" ""; } &&
      put_min_isr "$TOPIC" "$VALUE" && echo "$VALUE" >"min-isr-set/$TOPIC" || return 1
  done
}
undo_min_isr() {
  awk -v way="$1" '($2 > $3) == (way == "up") {print $1, $2}' min-isr-changes.txt | while read -r TOPIC VALUE; do
    recorded "$TOPIC" && safe_to_change "$TOPIC" "Adding Replicas" && as_planned "$TOPIC" &&
      { [ "$1" != up ] || enough_in_sync "$TOPIC" "$VALUE" capped; } &&
      put_min_isr "$TOPIC" "$(own_min_isr "$TOPIC")" && rm -f "min-isr-set/$TOPIC" || return 1
  done
}
