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
 * A plan's lasting change of one topic's min ISR, reversed in a rollback. A run lowers min ISR
 * before the moves that the old value would obstruct, and raises it once the topic's moves are all
 * made.
 *
 * @param now the topic's present min ISR, ignoring any temporary lowering by a run; null if the
 *     topic is gone, recreated or unreadable
 * @param start the topic's override before the change; null if the value is inherited
 * @param goal the topic's override after the change; null if the value is inherited
 */
public record MinIsrStep(
    String topic,
    boolean back,
    @Nullable SettingValue now,
    @Nullable String start,
    @Nullable String goal) {
  /**
   * Whether the min ISR has been changed, is still to be changed, or has drifted: somebody else set
   * another value, or the topic is gone, recreated or unreadable. The names appear in JSON output.
   */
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

  /** The min ISR that is in force once the change is made. */
  public int value() {
    return new SettingValue(goal, now == null ? null : now.inherited()).minIsr();
  }

  private boolean goesDown() {
    return state() == State.WAITING && value() < requireNonNull(now).minIsr();
  }

  /**
   * Returns the topic with the min ISR that it will have while its partitions move, for the guards
   * to judge the moves by. That is the new value if min ISR is about to be lowered.
   */
  public Topic whileMoving(Topic own) {
    return goesDown() ? own.withMinIsr(value()) : own;
  }

  /**
   * Whether a move has to wait until min ISR has been lowered. Any move to fewer replicas waits,
   * even one that drops a dead replica: that replica could stay in the ELR for good, and min ISR
   * could then never change. Replacing a dead replica need not wait for that reason, since it
   * empties the ELR.
   */
  public boolean isAwaitedBy(Replicas from, Replicas to) {
    return goesDown()
        && (to.size() < from.size()
            || Move.harmlessMinIsr(from, to) < requireNonNull(now).minIsr());
  }

  /**
   * Why the topic's min ISR cannot be changed safely at present, or null if it can. The plan's own
   * pending moves are not considered.
   */
  public @Nullable String obstacle(Topic own) {
    return MinIsrGuard.obstacleTo(own, value(), back);
  }

  /**
   * The violation that explains why the change is given up, for a step whose state is {@link
   * State#DRIFTED}.
   */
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
