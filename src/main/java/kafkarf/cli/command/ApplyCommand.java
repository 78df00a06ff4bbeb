package kafkarf.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.Cleaning;
import kafkarf.app.DescribedCluster;
import kafkarf.app.Elections;
import kafkarf.app.LeaderGoal;
import kafkarf.app.RecordedRun;
import kafkarf.cli.view.ElectionView;
import kafkarf.cli.view.PlanReport;
import kafkarf.cli.view.RunLog;
import kafkarf.cli.view.RunReport;
import kafkarf.cli.view.Terminal;
import kafkarf.format.stored.PlanManifest;
import kafkarf.message.Notice;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Timeouts;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.TopicGoal;
import kafkarf.plan.WrongLeader;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.store.MetricsFile;
import kafkarf.store.PlanArgument;
import kafkarf.store.PlanWriter;
import kafkarf.store.RunPlaces;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "apply",
    header =
        "Plan a change, save it with its rollback, ask once, and run it. Run it again to resume.",
    customSynopsis =
        "kafka-rf apply (--topic T --rf N | --policy FILE | ...) --bootstrap-server HOSTS"
            + " [OPTIONS]",
    footer = {
      "  kafka-rf apply --bootstrap-server kafka:9092 --topic orders --rf 3",
      "  kafka-rf apply --bootstrap-server kafka:9092 --policy policy.yaml --yes",
      "  kafka-rf apply --bootstrap-server kafka:9092 --replace-brokers 4 --finish-by 3h"
    })
public final class ApplyCommand extends ChangeCommand {
  @Mixin private PlanOptions change = new PlanOptions();
  @Mixin private ExecuteOptions options = new ExecuteOptions();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The plan folder. Default: plans/rf<N>-<hash>, or the like.")
  private @Nullable Path out;

  public ApplyCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  @Nullable MetricsFile metricsFile() {
    return options.metrics.file();
  }

  @Override
  boolean goesOnAfterARun() {
    return true;
  }

  @Override
  int act(RunLog log) {
    log.metrics().aboutCluster(connection.printableAddress());
    RunOptions.Stop stop = options.stop(backend.clock().now());
    PlanRequest request = change.request(options.limits.rate(), false);
    options.limits.electLeaders |= request.rules().choosesLeaders();
    return new Application(request, stop, log).meetRequest();
  }

  /**
   * Carries out one apply command. It first resumes or waits for what earlier runs have left, and
   * then plans and runs until planning the request again would change nothing.
   */
  private final class Application {
    /**
     * The most new plans that one apply runs. Several can be needed if the cluster changes
     * meanwhile, but a cluster that never stands still has to be reported.
     */
    private static final int MOST_PLANS = 3;

    private PlanRequest request;
    private final RunOptions.Stop stop;
    private final RunLog log;
    private final Clock clock = backend.clock();
    private final long start = clock.now();
    private final Set<Notice> warned = new HashSet<>();

    /**
     * By topic, the lowest min ISR that this apply's runs have held, or were permitted to. A later
     * plan may lower it that far again, even though that weakens the partitions that are done by
     * then.
     */
    private final Map<String, Integer> holds = new HashMap<>();

    private Set<String> resumedTopics = Set.of();
    private @Nullable Ended last;

    Application(PlanRequest request, RunOptions.Stop stop, RunLog log) {
      this.request = request;
      this.stop = stop;
      this.log = log;
    }

    int meetRequest() {
      resume();
      for (int plans = 0; last == null || last.outcome().leavesRoomForAnotherPlan(); plans++) {
        DescribedCluster cluster = read();
        if (!cluster.cluster().inForce().isEmpty()) {
          StopReason waiting = awaitCopies(cluster);
          if (waiting != null) {
            return end(waiting);
          }
          cluster = read();
        } else if (last != null && !isMet(cluster)) {
          // A broker may still show the cluster as it was before the last run ended.
          clock.sleep(Timeouts.LAG);
          cluster = read();
        }
        Proposal proposal = change.plan(cluster, request, out);
        if (proposal.plan().isEmpty()) {
          return finish(proposal, cluster);
        }
        if (plans == MOST_PLANS) {
          return end(
              StopReason.Name.UNPLANNED.because(
                  "after " + MOST_PLANS + " plans, the request would still change the cluster"));
        }
        runNew(proposal);
      }
      return requireNonNull(last).exit();
    }

    /**
     * Resumes an unfinished run of the same request, if there is one. If a guard refuses that run,
     * apply goes on, since a new plan may pass. Only a plan that is already running ends the
     * command.
     */
    private void resume() {
      Optional<RecordedRun> unfinished;
      try (Cluster cluster = connection.connect()) {
        unfinished = connection.checking(cluster, RunPlaces.Use.READ).unfinishedRunOf(request);
      }
      if (unfinished.isEmpty()) {
        return;
      }
      PlanArgument plan = open(Path.of(unfinished.get().path()), log);
      resumedTopics = requireNonNull(plan.savedPlan()).topics().keySet();
      terminal.toStderr("Resuming the unfinished run of the same request.");
      try {
        runPlan(plan, forward(Set.of()).skippingDrift(), null);
      } catch (RefusedException refusal) {
        Violation first = refusal.violations().get(0);
        if (first.guard() == Guard.ALREADY_RUNNING) {
          throw refusal;
        }
        terminal.toStderr(
            "It is refused by the %s guard, because %s. Planning afresh."
                .formatted(first.guard().id(), first));
      }
    }

    /**
     * Reads the live cluster for the next plan, and updates the request to fit. A topic of the
     * resumed plan that has since been deleted is dropped from the request, since its name is no
     * typing mistake.
     */
    private DescribedCluster read() {
      DescribedCluster now =
          connection.read(
              warning -> {
                if (warned.add(warning)) {
                  terminal.warn(warning);
                }
              });
      request =
          request.with(
              request
                  .selection()
                  .without(
                      name -> resumedTopics.contains(name) && now.cluster().topic(name) == null));
      if (last == null) {
        return now;
      }
      PlacementRules rules = request.rules();
      if (last.exit() == Exit.DONE
          && rules.rebalance()
          && rules.balance() == PlacementRules.Balance.BYTES) {
        // Stop rebalancing by bytes: sizes keep changing, so there would always be another plan.
        request = request.with(rules.with(rules.balance(), PlacementRules.Movable.NONE));
      }
      // Before Kafka 4, a cluster forgets a broker that is down once its last replica has left.
      return now.with(
          now.cluster().withBrokers(now.cluster().brokers().including(rules.replacedBrokers())));
    }

    private boolean isMet(DescribedCluster cluster) {
      try {
        return change.plan(cluster, request, out).plan().isEmpty();
      } catch (RefusedException maybeStale) {
        return false;
      }
    }

    private Set<String> topicsIn(DescribedCluster cluster) {
      return TopicGoal.of(cluster.cluster(), request).stream()
          .map(goal -> goal.topic().name())
          .collect(toSet());
    }

    /**
     * Waits for the copies of earlier runs that are in this request's way. Returns null once they
     * have finished, or else why the command has to end.
     */
    private @Nullable StopReason awaitCopies(DescribedCluster found) {
      Set<String> own = topicsIn(found);
      long patience = dryRun ? clock.now() : clock.now() + options.maxWait();
      long deadline = Math.min(patience, stop.endsAt(start));
      Set<PartitionId> left;
      try (Cluster cluster = connection.connect()) {
        left =
            connection
                .checking(cluster, RunPlaces.Use.READ)
                .awaitCopies(
                    request,
                    topic ->
                        own.contains(topic)
                            || !request.allowed().contains(Guard.OTHER_REASSIGNMENTS),
                    deadline,
                    copies ->
                        terminal.toStderr(
                            "Waiting for the copies of %s, which an earlier run has started, for at most %s..."
                                .formatted(
                                    Words.some(copies),
                                    Words.duration((deadline - clock.now()) / 1000))));
      }
      StopReason.Name name =
          deadline < patience ? StopReason.Name.TIME_UP : StopReason.Name.STILL_MOVING;
      return left.isEmpty()
          ? null
          : name.because(
              "the copies of "
                  + Words.some(left)
                  + ", which an earlier run has started, are still in flight");
    }

    private void runNew(Proposal proposal) {
      if (last != null) {
        terminal.toStderr("Planning what the request still lacks.");
      }
      PlanArgument plan = dryRun ? unsaved(proposal, request) : save(proposal, log);
      // The same plan may have run before, and had its topics rolled back by name.
      Set<String> topics =
          plan.records().load().undone().isEmpty() ? Set.of() : proposal.plan().topics().keySet();
      runPlan(plan, forward(topics), proposal);
    }

    private ChangeRequest forward(Set<String> topics) {
      return options
          .request(stop.less(clock.now() - start), topics, change.guards)
          .afterHolding(holds);
    }

    private void runPlan(PlanArgument plan, ChangeRequest run, @Nullable Proposal planned) {
      last = run(new Changing(run, planned), plan, consent(), log);
      last.outcome().holds().forEach((topic, value) -> holds.merge(topic, value, Math::min));
    }

    /**
     * Ends an apply that has no partition left to move: puts back the settings that dead runs have
     * left changed, and elects leaders if the request asks for that. Returns the exit code.
     */
    private int finish(Proposal proposal, DescribedCluster cluster) {
      Set<String> own = topicsIn(cluster);
      Predicate<DescribedCluster> borrowsOwn =
          now ->
              now.cluster().inForce().keySet().stream()
                  .anyMatch(key -> !key.setting().isRate() && own.contains(key.owner()));
      boolean atRest =
          cluster.cluster().topics().stream()
              .flatMap(topic -> topic.partitions().stream())
              .noneMatch(Partition::moving);
      if (borrowsOwn.test(cluster) || (atRest && !cluster.cluster().inForce().isEmpty())) {
        last =
            run(
                new Cleaning(Cleaning.Reach.NOTHING_MORE, Set.of(), Set.of()),
                noPlan(),
                consent(),
                log);
        if (last.exit() != Exit.DONE || dryRun) {
          return last.exit();
        }
        if (borrowsOwn.test(read())) {
          return end(
              StopReason.Name.SETTINGS_OWED.because(
                  "another run still borrows settings of these topics"));
        }
      }
      if (request.rules().choosesLeaders()) {
        LeaderGoal goal = LeaderGoal.of(request, own, cluster.cluster().brokers());
        List<WrongLeader> wrong = goal.missedIn(cluster.cluster().topics());
        if (!wrong.isEmpty()) {
          // Do not elect again if the last run has tried, and reported these same partitions.
          boolean reported = last != null && last.outcome().wrongLeaders().equals(wrong);
          return reported ? requireNonNull(last).exit() : elect(goal, wrong, cluster, proposal);
        }
      } else if (last != null
          && !last.outcome().wrongLeaders().isEmpty()
          && options.limits.electLeaders) {
        return last.exit();
      }
      int exit = exits.code(proposal.isStuck() ? ExitCause.STUCK : null);
      if (last == null || last.exit() != exit) {
        PlanReport.printIdle(terminal, json(), proposal, exit);
        log.metrics().write(exit);
      }
      return exit;
    }

    private int elect(
        LeaderGoal goal, List<WrongLeader> found, DescribedCluster seen, Proposal proposal) {
      ElectionView view = new ElectionView(terminal, json(), connection.flags());
      List<PartitionId> due = WrongLeader.electable(found);
      if (!due.isEmpty() && !view.approve(found, seen.cluster().id(), consent())) {
        return dryRun
            ? exits.code(due.size() < found.size() ? ExitCause.STUCK : null)
            : exits.code(ExitCause.STOPPED);
      }
      List<WrongLeader> wrong = found;
      if (!due.isEmpty()) {
        try (Cluster cluster = connection.connect()) {
          wrong = new Elections(cluster, clock, () -> false, terminal::toStderr).run(goal);
        }
      }
      StopReason leftOut =
          proposal.isStuck()
              ? StopReason.Name.LEFT_OUT.because("some partitions have no leader")
              : null;
      StopReason why = wrong.isEmpty() ? leftOut : StopReason.WRONG_LEADERS;
      int exit = exits.code(why);
      view.end(wrong, why, exit);
      log.metrics().write(exit);
      return exit;
    }

    private int end(StopReason why) {
      int exit = exits.code(why);
      RunReport.printEnding(terminal, json(), why, exit);
      nameWhatIsBorrowed();
      log.metrics().asBefore().write(exit);
      return exit;
    }
  }

  private PlanArgument save(Proposal proposal, RunLog log) {
    PlanWriter.Saved saved = PlanOptions.saveNext(proposal, out);
    terminal.warn(saved.warnings());
    return open(saved.folder(), log);
  }

  private PlanArgument unsaved(Proposal proposal, PlanRequest request) {
    List<Broker> brokers =
        proposal.figures().brokers().stream().map(Figures.BrokerChange::broker).toList();
    return PlanArgument.unsaved(
        "this plan",
        proposal.plan(),
        request,
        PlanManifest.approvalOf(request, brokers),
        connection.state(),
        RunPlaces.Use.RUN,
        this::warn);
  }
}
