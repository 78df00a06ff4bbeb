package kafkarf.rollout;

import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Works out which throttles and min ISR holds the window needs, and has the ledger bring them
 * about.
 */
final class Borrowing {
  private static final List<Setting> RATES = List.of(Setting.LEADER_RATE, Setting.FOLLOWER_RATE);

  private final Orders orders;
  private final Ledger ledger;
  private final Baseline baseline;
  private final Health health;
  private final MinIsrGate gate;

  /** Rates that a newly given throttle has yet to be applied to. */
  private final Set<SettingKey> toReclaim = new HashSet<>();

  private final Map<String, Long> missingSince = new HashMap<>();

  /**
   * What each setting will be once this step's changes are made. A key is absent where that cannot
   * be told.
   */
  private final Map<SettingKey, Set<String>> lists = new HashMap<>();

  private final Map<SettingKey, SettingValue> values = new HashMap<>();

  Borrowing(Orders orders, Ledger ledger, Baseline baseline, Health health, MinIsrGate gate) {
    this.orders = orders;
    this.ledger = ledger;
    this.baseline = baseline;
    this.health = health;
    this.gate = gate;
    if (orders.newThrottle()) {
      toReclaim.addAll(ledger.loans().keySet());
    }
  }

  /**
   * Steers every setting that the look shows.
   *
   * @param moves the tracks that are in flight, followed by those about to start
   * @param keepRates whether more copies are to come, so that idle brokers may as well keep their
   *     rates
   */
  void steer(List<Track> moves, boolean keepRates, Look look) {
    Set<String> copying =
        moves.stream().filter(Track::copies).map(track -> track.id.topic()).collect(toSet());
    Map<SettingKey, Set<String>> wanted = new LinkedHashMap<>();
    ledger.loans().keySet().stream()
        .sorted()
        .forEach(key -> wanted.put(key, new LinkedHashSet<>()));
    moves.forEach(
        track ->
            needs(track, look)
                .forEach(
                    (key, needed) ->
                        wanted.computeIfAbsent(key, k -> new LinkedHashSet<>()).addAll(needed)));
    lists.clear();
    values.clear();
    wanted.forEach(
        (key, needed) -> {
          if (key.setting().isRate()) {
            steerRate(key, !needed.isEmpty(), keepRates, look);
          } else if (look.covers(key.owner())) {
            steerTopic(key, needed, copying.contains(key.owner()), look);
          }
        });
  }

  /** For a list, the entries that a move needs; for another setting, the value. */
  private Map<SettingKey, List<String>> needs(Track track, Look look) {
    Map<SettingKey, List<String>> needs = new LinkedHashMap<>();
    String name = track.id.topic();
    if (track.copies() && orders.limits().throttled()) {
      // Any old replica may come to lead during the copy, and so may a new one that has caught up.
      needs.put(
          new SettingKey(Setting.LEADER_REPLICAS, name),
          ThrottleList.entries(
              track.id, track.from.plus(track.to.filter(broker -> broker == track.leader))));
      needs.put(
          new SettingKey(Setting.FOLLOWER_REPLICAS, name),
          ThrottleList.entries(track.id, track.added()));
      for (int broker : track.from.plus(track.to).toList()) {
        RATES.forEach(
            rate ->
                needs.put(
                    SettingKey.of(rate, broker),
                    List.of(Long.toString(orders.limits().throttle()))));
      }
    }
    Partition partition = look.partition(track.id);
    int harmless =
        partition == null ? Integer.MAX_VALUE : harmlessMinIsr(track.from, track.to, partition);
    if (orders.limits().holdMinIsr() && harmless < ownMinIsr(name, look)) {
      needs.put(new SettingKey(Setting.MIN_ISR, name), List.of(Integer.toString(harmless)));
    }
    return needs;
  }

  /**
   * The topic with its own min ISR, by the ledger's belief: just after a hold has ended, a look may
   * still show the held value.
   */
  Topic own(Topic topic, Look look) {
    return topic.withMinIsr(ownMinIsr(topic.name(), look));
  }

  private int ownMinIsr(String topic, Look look) {
    SettingKey key = new SettingKey(Setting.MIN_ISR, topic);
    SettingValue believed = ledger.current(key, look);
    return Baseline.ownMinIsr(
        ledger.loans().get(key), believed != null ? believed : look.settings().get(key));
  }

  /** Dropping only replicas that are out of sync adds nothing to the ELR, and so needs no hold. */
  static int harmlessMinIsr(Replicas from, Replicas to, Partition partition) {
    return from.containsAll(to) && to.containsAll(partition.isr())
        ? Integer.MAX_VALUE
        : Move.harmlessMinIsr(from, to);
  }

  private void steerRate(SettingKey key, boolean needed, boolean keep, Look look) {
    SettingValue now = ledger.current(key, look);
    if (needed && now != null && toReclaim.remove(key)) {
      ledger.reclaim(key, look);
    }
    if (needed
        && now != null
        && now.own() != null
        && !ledger.loans().containsKey(key)
        && health.usedByOthers(key.broker(), look)) {
      ledger.adopt(key, now.own());
    }
    if (needed || !keep || !orders.limits().throttled()) {
      SettingValue next =
          ledger.steerValue(
              key,
              needed ? Long.toString(orders.limits().throttle()) : null,
              (from, to) -> true,
              look);
      if (next != null) {
        values.put(key, next);
      }
    }
  }

  private void steerTopic(SettingKey key, Set<String> needed, boolean copying, Look look) {
    Topic topic = look.topics().get(key.owner());
    if (topic == null) {
      if (look.now() - missingSince.computeIfAbsent(key.owner(), name -> look.now())
          >= Patience.DOUBT) {
        ledger.writeOff(key, look);
      }
      return;
    }
    missingSince.remove(key.owner());
    if (baseline.recreated(topic) != null) {
      ledger.disown(key, look);
    } else if (key.setting().isList()) {
      Set<String> next = ledger.steerList(key, needed, look);
      if (next != null) {
        lists.put(key, next);
      }
    } else {
      String hold = needed.stream().min(Comparator.comparingInt(Integer::parseInt)).orElse(null);
      MinIsrGate.Purpose purpose =
          copying ? MinIsrGate.Purpose.HOLD_FOR_COPIES : MinIsrGate.Purpose.HOLD_FOR_DROPS;
      SettingValue next =
          ledger.steerValue(
              key,
              hold,
              (now, value) ->
                  gate.permits(
                      topic.withMinIsr(Baseline.minIsr(now)),
                      Baseline.minIsr(value),
                      hold == null ? MinIsrGate.Purpose.PUT_BACK : purpose,
                      look.now()),
              look);
      if (next != null) {
        values.put(key, next);
      }
    }
  }

  /** What a track that is about to start would still lack after this step's changes, or null. */
  @Nullable String lacking(Track track, Look look) {
    for (Map.Entry<SettingKey, List<String>> need : needs(track, look).entrySet()) {
      SettingKey key = need.getKey();
      Set<String> list = lists.get(key);
      SettingValue value = values.get(key);
      if (list == null
          && value == null
          && !(key.setting().isRate() && !look.brokers().isUp(key.broker()))) {
        return "the " + key + " cannot be read or set";
      }
      if (list != null && !list.containsAll(need.getValue())) {
        return "the " + key + " is full";
      }
      if (key.setting() == Setting.MIN_ISR
          && value != null
          && Baseline.minIsr(value) > Move.harmlessMinIsr(track.from, track.to)) {
        String obstacle = gate.lastObstacle(key.owner());
        return "min.insync.replicas of "
            + key.owner()
            + " cannot be held"
            + (obstacle == null ? " now" : ", because " + obstacle)
            + (track.copies()
                ? " (--no-hold-min-isr --allow write-outage)"
                : " (--no-hold-min-isr)");
      }
    }
    return null;
  }
}
