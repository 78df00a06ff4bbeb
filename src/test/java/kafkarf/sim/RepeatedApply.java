package kafkarf.sim;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import kafkarf.lab.TestFiles;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.ThrottleList;

/**
 * One seed: applies under faults, on two machines and at times both at once, while topics come, go
 * and grow. Then the faults stop, and one apply has to end it.
 */
final class RepeatedApply implements Playable {
  /** After an orderly stop a topic is half raised and not held, so a new hold needs the flag. */
  private static final String HOLD = " --hold-min-isr";

  private final Random random;
  private final Request request;
  private final List<String> transcript = new ArrayList<>();

  RepeatedApply(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    request = any(Request.values());
  }

  @Override
  public List<String> transcript() {
    return transcript;
  }

  @Override
  public void run() {
    Path root = TestFiles.unchecked(() -> Files.createTempDirectory("applies"));
    Applies applies = start(root);
    try {
      Applies undisturbed = start(root);
      undisturbed.apply(Applies.Kept.NEITHER).expect(0);
      play(applies, undisturbed.settings());
    } finally {
      transcript.addAll(applies.transcript);
      TestFiles.delete(root);
    }
  }

  private Applies start(Path root) {
    long lag = random.nextInt(4) == 0 ? 0 : random.nextLong(Scenario.MOST_LAG);
    return new Applies(request, request.cluster(random.nextBoolean(), lag, random), root, random);
  }

  private void play(Applies applies, SortedMap<String, SortedMap<String, String>> undisturbed) {
    SimCluster cluster = applies.cluster;
    Map<String, String> first = new HashMap<>();
    cluster.topics.forEach((name, topic) -> first.put(name, topic.id()));
    applies.log(request + " on Kafka " + (cluster.modern ? "4.4" : "3.9"));
    applies.world.faultRate = new double[] {0, 0.3, 1, 3}[random.nextInt(4)];
    for (int rounds = 1 + random.nextInt(3); rounds > 0; rounds--) {
      applies.killAfterWrite(applies.writes() + 1 + random.nextInt(30));
      Processes processes = new Processes(cluster);
      applies.world.beforeRead = () -> processes.sleep(0);
      List<Runnable> runners = new ArrayList<>();
      for (String host : random.nextInt(3) == 0 ? List.of("one", "two") : List.of(anyHost())) {
        long delay = random.nextLong(1_000, 9_000);
        Applies.Kept kept = any(Applies.Kept.values());
        runners.add(
            () -> {
              processes.sleep(delay);
              applies.apply(host, kept, HOLD + " --max-wait 1m", processes);
            });
      }
      processes.run(runners);
      changeTopics(applies);
    }
    applies.world.beforeRead = () -> {};
    applies.world.faultRate = 0;
    applies.killAfterWrite(0);
    while (!cluster.lateWrites.isEmpty()) {
      cluster.sleep(1_000);
    }
    applies.faults.heal();
    cluster.sleep(60_000);
    // A note dies with its topic, and may have been the last to know of a rate.
    boolean ratesMayBeLost =
        applies.runnersRaced()
            || applies.transcript.stream()
                .anyMatch(line -> line.matches(".* is (deleted|recreated)"));
    String flags = HOLD + (ratesMayBeLost ? " --allow changed-rates" : "");
    int exit = applies.apply(anyHost(), any(Applies.Kept.values()), flags, applies.world).exit();
    Referee.require(exit == 0, "the last apply exited " + exit);
    request.check(cluster);
    checkSettings(applies, first, undisturbed, ratesMayBeLost);
  }

  private <T> T any(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String anyHost() {
    return random.nextBoolean() ? "one" : "two";
  }

  private void changeTopics(Applies applies) {
    SimCluster cluster = applies.cluster;
    SimTopics topics = new SimTopics(cluster);
    String name = random.nextBoolean() ? "t" : "u";
    int change = cluster.topics.containsKey(name) ? random.nextInt(6) : 0;
    if (change == 0) {
      name = "new" + applies.transcript.size();
      topics.create(name, "1,2,3 2,3,4");
    } else if (change == 1 && cluster.topics.size() > 1) {
      topics.delete(name);
    } else if (change == 2) {
      topics.extend(name, "1,2,3");
    } else {
      return;
    }
    applies.referee.disturbed(name);
    applies.log("topic " + name + (change == 1 ? " is deleted" : " gains partitions"));
  }

  /** Throttle entries that no note accounts for look like somebody else's, and so they stay. */
  private static boolean differOnlyByAddedEntries(
      Map<String, String> own, Map<String, String> expected) {
    Map<String, String> rest = new HashMap<>(own);
    for (Setting list : Setting.LISTS) {
      Set<String> entries = ThrottleList.parse(own.get(list.key()));
      if (entries.stream().anyMatch(Note::isPair)
          || !entries.containsAll(ThrottleList.parse(expected.get(list.key())))) {
        return false;
      }
      rest.compute(list.key(), (key, found) -> expected.get(key));
    }
    return rest.equals(expected);
  }

  /**
   * A write that lands on a recreated topic replaces a value that no run has read. The tool can
   * take its throttle entries out again, but has nothing to put back for the other settings.
   */
  private static Map<String, String> lessStrayWrites(
      Applies applies, String topic, Map<String, String> own) {
    Map<String, String> rest = new HashMap<>(own);
    for (Setting setting : List.of(Setting.MIN_ISR, Setting.UNCLEAN_ELECTION)) {
      if (applies.referee.tookStrayWrite(new SettingKey(setting, topic))) {
        rest.remove(setting.key());
      }
    }
    return rest;
  }

  private void checkSettings(
      Applies applies,
      Map<String, String> first,
      SortedMap<String, SortedMap<String, String>> undisturbed,
      boolean ratesMayBeLost) {
    Map<String, String> ofNewTopic =
        request == Request.POLICY ? Map.of(Setting.MIN_ISR.key(), "2") : Map.of();
    applies
        .settings()
        .forEach(
            (owner, own) -> {
              SimCluster.SimTopic topic = applies.cluster.topics.get(owner);
              Map<String, String> expected = requireNonNullElse(undisturbed.get(owner), ofNewTopic);
              boolean right =
                  own.equals(expected)
                      || (applies.overwrittenLate() && differOnlyByAddedEntries(own, expected))
                      || (topic == null && ratesMayBeLost);
              if (topic != null && !topic.id().equals(first.get(owner))) {
                // A stale read can hand a topic the settings of the one that it replaces.
                right =
                    expected
                        .entrySet()
                        .containsAll(lessStrayWrites(applies, owner, own).entrySet());
              }
              Referee.require(right, owner + " was left with " + own + ", not " + expected);
            });
  }
}
