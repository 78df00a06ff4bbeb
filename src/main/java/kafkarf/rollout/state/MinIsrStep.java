package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import kafkarf.model.Move;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.Violation;
import org.jspecify.annotations.Nullable;

/**
 * A plan's lasting change of one topic's min ISR, the way round that a run makes it. It goes down
 * before the moves that it is in the way of, and up once they are all made.
 *
 * @param now the topic's own, apart from any hold; null if the topic is gone, recreated or
 *     unreadable
 * @param start with {@code goal}, the override before and after; null stands for inherited
 */
public record MinIsrStep(
    String topic,
    boolean back,
    @Nullable SettingValue now,
    @Nullable String start,
    @Nullable String goal) {
  /** The names appear in JSON output. */
  public enum State {
    DONE,
    WAITING,
    DRIFTED
  }

  public State state() {
    if (now == null) {
      return State.DRIFTED;
    }
    if (Objects.equals(now.own(), goal)) {
      return State.DONE;
    }
    return Objects.equals(now.own(), start) ? State.WAITING : State.DRIFTED;
  }

  public MinIsrStep reversed() {
    return new MinIsrStep(topic, !back, now, goal, start);
  }

  public SettingKey key() {
    return new SettingKey(Setting.MIN_ISR, topic);
  }

  /** The min ISR that is in force once it is done. */
  public int value() {
    return new SettingValue(goal, now == null ? null : now.inherited()).minIsr();
  }

  private boolean goesDown() {
    return state() == State.WAITING && value() < requireNonNull(now).minIsr();
  }

  /** The topic as the guards are to judge its moves. */
  public Topic whileMoving(Topic own) {
    return goesDown() ? own.withMinIsr(value()) : own;
  }

  /**
   * Whether a move has to wait for it. Even the drop of a dead replica does: it could stay in the
   * ELR for good, and min ISR could then never change. Its replacement does not, since that empties
   * the ELR.
   */
  public boolean isAwaitedBy(Replicas from, Replicas to) {
    return goesDown()
        && (to.size() < from.size()
            || Move.harmlessMinIsr(from, to) < requireNonNull(now).minIsr());
  }

  /** What keeps it from being made now, the plan's own moves apart; or null. */
  public @Nullable String obstacle(Topic own) {
    return MinIsrGuard.obstacleTo(own, value(), back);
  }

  /** Why it is given up, if it has drifted. */
  public Violation drift() {
    return new Violation(
        Guard.DRIFT,
        "topic " + topic,
        now == null
            ? "is gone or recreated, or its settings cannot be read"
            : ("has been given min.insync.replicas %s by somebody"
                    + " else, but the plan takes it from %s to %s")
                .formatted(
                    now.minIsr(), new SettingValue(start, now.inherited()).minIsr(), value()));
  }
}
