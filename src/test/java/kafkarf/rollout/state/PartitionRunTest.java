package kafkarf.rollout.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.rollout.records.Limits;
import org.junit.jupiter.api.Test;

class PartitionRunTest {
  private final PartitionId id = new PartitionId("t", 0);
  private final List<Move> moves = List.of(new Move(id, Replicas.of(1), Replicas.of(1, 2)));
  private final Plan plan =
      new Plan(
          null,
          new TreeMap<>(),
          new TreeMap<>(),
          moves,
          List.of(new Stage(1, 1, moves)),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of());
  private final PartitionRun run = new RunState(plan, Limits.DEFAULT, null, new Events()).get(id);

  @Test
  void aMoveIsNeitherSubmittedOutOfTurnNorCancelledBeforeItIsInFlight() {
    run.becomeQueued();
    assertThatThrownBy(() -> run.moveSubmitted(true)).isInstanceOf(IllegalStateException.class);
    run.becomeAdmitted();
    assertThatThrownBy(() -> run.cancelSubmitted(true, 0))
        .isInstanceOf(IllegalStateException.class);
    assertThat(run.state()).isEqualTo(PartitionRun.State.ADMITTED);
  }

  @Test
  void aMoveInFlightIsNeverQueuedAndWhatIsSkippedStaysSo() {
    run.becomeAdmitted();
    run.moveSubmitted(true);
    assertThatThrownBy(run::becomeQueued).isInstanceOf(IllegalStateException.class);
    run.becomeSkipped(WaitReason.drifted("is elsewhere"));
    assertThatThrownBy(run::becomeAdmitted).isInstanceOf(IllegalStateException.class);
  }
}
