package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.app.Adjusting;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Cleaning;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.SilentOperator;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.plan.Staging;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.MemoryStore;
import kafkarf.run.Signals;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A run is cut off with its copy in flight, and both its record and its note are lost. */
class LostRecordTest extends SilentOperator {
  private static final SettingKey RATE = SettingKey.of(Setting.LEADER_RATE, 1);

  private final SimCluster cluster =
      new SimCluster(true, LocalCluster.FOUR_IN_THREE_RACKS, 0, new Random(1));
  private MemoryPlan plan;

  @BeforeEach
  void loseTheRecord() {
    cluster.create("t", List.of(Replicas.of(1)), () -> 20_000_000);
    cluster.create("other", List.of(Replicas.of(1)), () -> 20_000_000);
    ClusterState state = cluster.read();
    List<Move> moves =
        List.of(new Move(new PartitionId("t", 0), Replicas.of(1), Replicas.of(1, 2)));
    Plan raise = Plan.of(state, moves, Staging.DEFAULT.stages(state, moves), new TreeMap<>());
    plan =
        new MemoryPlan(
            raise,
            new MemoryStore(Records.NONE),
            () -> cluster.reassignments().isEmpty() ? null : StopReason.INTERRUPTED);
    execute(RunOptions.Stop.NEVER);
    plan = new MemoryPlan(raise, new MemoryStore(Records.NONE), Signals.NONE);
    cluster.set(new SettingKey(Setting.FOLLOWER_REPLICAS, "t"), "0:2");
  }

  private RunResult execute(RunOptions.Stop stop) {
    Limits limits = new Limits(1_000_000, 1, 1, 85, MinIsrHold.NEVER);
    return plan.change(
        new ChangeRequest(Direction.FORWARD, last -> limits, Set.of(), stop, 20_000, Set.of()),
        cluster,
        cluster,
        this);
  }

  @Test
  void aRunWhoseLastCopyLandsAfterItsTimeIsUpIsNotDoneEither() {
    assertThat(execute(new RunOptions.Stop(1_000, RunOptions.NO_STOP, false)).why())
        .isEqualTo(StopReason.LEFTOVERS);
    assertThat(plan.perform(new Adjusting(Steering.PAUSE), cluster, cluster, this).run().why())
        .isEqualTo(StopReason.LEFTOVERS);
  }

  @Test
  void aCleanupWaitsForAMoveThatUsesTheRates() {
    execute(RunOptions.Stop.NEVER);
    cluster.wireSpeed = 100_000;
    cluster.reassign(Map.of(new PartitionId("other", 0), Replicas.of(1, 3)));
    assertThat(plan.perform(new Cleaning(Set.of(), Set.of()), cluster, cluster, this).run().why())
        .isEqualTo(StopReason.LEFTOVERS);
    assertThat(cluster.setting(RATE)).isEqualTo("1000000");

    cluster.sleep(300_000);
    assertThat(execute(RunOptions.Stop.NEVER).why()).isEqualTo(StopReason.LEFTOVERS);
    assertThat(
            plan.perform(new Cleaning(Set.of(), Set.of()), cluster, cluster, this)
                .run()
                .isComplete())
        .isTrue();
    assertThat(cluster.setting(RATE)).isNull();
    assertThat(execute(RunOptions.Stop.NEVER).isComplete()).isTrue();
  }

  @Test
  void aWrittenOffLoanLeavesThePlansOwnRecordToo() {
    execute(RunOptions.Stop.NEVER);
    plan.perform(new Cleaning(Set.of(), Set.of()), cluster, cluster, this);
    Records records = plan.records().load();
    Map<SettingKey, SettingRecord> loans =
        Map.of(SettingKey.of(Setting.LEADER_RATE, 4), new SettingRecord(null, Set.of("5")));
    // As where the state folder cannot be written: the record's loans are always taken in.
    MemoryStore folderOnly =
        new MemoryStore(Records.NONE) {
          @Override
          public Records load() {
            Records saved = super.load();
            return saved.with(
                saved.run(), saved.loans().including("", "", false, saved.run(), Map.of()));
          }
        };
    folderOnly.save(
        new RunRecord(records.goal(), records.limits(), null, Map.of(), loans, Set.of()),
        Loans.EMPTY);
    cluster.stop(4);
    assertThat(
            new MemoryPlan(plan.savedPlan(), folderOnly, Signals.NONE)
                .perform(new Cleaning(Set.of(4), Set.of()), cluster, cluster, this)
                .run()
                .isComplete())
        .isTrue();
  }
}
