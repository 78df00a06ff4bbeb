package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import kafkarf.lab.Intercepted;
import kafkarf.lab.TestFiles;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.Timeouts;
import kafkarf.rollout.state.Failure;
import org.junit.jupiter.api.Test;

/** A write of topic t's note times out, and lands 50 s later in place of whatever is there. */
class LateNoteTest extends OnSimulator {
  private static final String APPLY =
      "apply --all-topics --rf 3 --exclude-brokers 2 --yes --throttle 1MB --out %s ";

  /** How many writes to t land at once, before the one that is held up. */
  private int writesToGo;

  private Object holdUpOneWrite(Object[] args, Callable<Object> real) throws Exception {
    List<SettingChange> all = ((List<?>) args[0]).stream().map(SettingChange.class::cast).toList();
    List<SettingChange> late = all.stream().filter(c -> c.key().owner().equals("t")).toList();
    if (late.isEmpty() || writesToGo-- != 0) {
      return real.call();
    }
    cluster.lateWrites.put(cluster.now() + 50_000, () -> cluster.alter(late));
    Map<SettingKey, Failure> failures =
        new HashMap<>(cluster.alter(all.stream().filter(c -> !late.contains(c)).toList()));
    late.forEach(c -> failures.put(c.key(), new Failure(Failure.Kind.UNKNOWN, "timed out")));
    return failures;
  }

  /** The run is killed just before a change of settings, and its machine is lost. */
  private void loseTheMachineWhen(BooleanSupplier moment) {
    Intercepted alter =
        (args, real) -> {
          if (moment.getAsBoolean()) {
            throw new FaultyCluster.Crash();
          }
          return holdUpOneWrite(args, real);
        };
    assertThatThrownBy(() -> answeredBy("alter", alter, APPLY, newFolder()))
        .isInstanceOf(FaultyCluster.Crash.class);
    TestFiles.delete(state());
    cluster.sleep(Timeouts.LATE_WRITE);
  }

  @Test
  void aHoldIsStillPutBackFromAnotherMachine() {
    topics.create("t", "1 2", Map.of(MIN_ISR, "2"));
    topics.fill("t", 2_000_000);
    var before = topics.settings();

    loseTheMachineWhen(() -> topics.own("t").get(MIN_ISR).equals("1"));

    live(APPLY + "--hold-min-isr", newFolder()).expect(0);
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void theRatesAreStillPutBackFromAnotherMachine() {
    writesToGo = 1;
    topics.create("t", "1 3");
    topics.create("u", "2");
    topics.fill("t", 100, 2 * IN_FLIGHT);
    topics.fill("u", 2_000_000);
    // A broker's own rate is noted only after some seconds, so the first notes lack it.
    topics.set(2, LEADER_RATE, "77000000");
    var before = topics.settings();

    loseTheMachineWhen(
        () ->
            topics.lists("u").values().stream().allMatch(l -> l.size() == 3)
                && topics.own("u").isEmpty());

    live(APPLY, newFolder()).expect(0);
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void theWaitForTheWriteDoesNotCountAgainstMaxWait() {
    topics.create("t", "1 2", Map.of(MIN_ISR, "2"));
    var before = topics.settings();

    answeredBy("alter", this::holdUpOneWrite, APPLY + "--max-wait 10s", newFolder()).expect(0);

    assertThat(topics.lists("t").values()).allMatch(list -> list.size() == 3);
    assertThat(topics.settings()).isEqualTo(before);
  }
}
