# The functions with which a runbook holds min ISR using Kafka's own scripts. Everything after the
# first empty line goes into RUNBOOK.md, where the operator has set BOOTSTRAP and CONFIG.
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
  mkdir -p min-isr-before && awk '{print $2}' min-isr-holds.txt | sort -u | while read -r TOPIC; do
    [ -e "min-isr-before/$TOPIC" ] || { topic_config "$TOPIC" --describe >min-isr.tmp && mv min-isr.tmp "min-isr-before/$TOPIC"; } || return 1
    OWN=$(own_min_isr "$TOPIC"); echo "$TOPIC: ${OWN:+its own setting, }${OWN:-inherited}"
  done
}
own_min_isr() { sed -n 's/^ *min[.]insync[.]replicas=\([0-9]*\).*/\1/p' "min-isr-before/$1"; }
hold_min_isr() {
  awk -v s="$1" '$1 "" == s {print $2, $3}' min-isr-holds.txt | while read -r TOPIC VALUE; do
    [ -e "min-isr-before/$TOPIC" ] || { echo "STOP: run record_min_isr first."; return 1; }
    safe_to_change "$TOPIC" && topic_config "$TOPIC" --alter --add-config "min.insync.replicas=$VALUE" || return 1
  done
}
restore_min_isr() {
  awk -v s="$1" '$1 "" == s || $1 == s ".rollback" {print $2}' min-isr-holds.txt | sort -u | while read -r TOPIC; do
    [ -e "min-isr-before/$TOPIC" ] && safe_to_change "$TOPIC" "Adding Replicas" || return 1
    OWN=$(own_min_isr "$TOPIC")
    if [ -n "$OWN" ]; then topic_config "$TOPIC" --alter --add-config "min.insync.replicas=$OWN" || return 1
    elif topic_config "$TOPIC" --describe | grep -q '^ *min[.]insync[.]replicas='; then
      topic_config "$TOPIC" --alter --delete-config min.insync.replicas || return 1
    fi
  done
}
