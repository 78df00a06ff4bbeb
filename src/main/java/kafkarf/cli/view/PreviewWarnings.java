package kafkarf.cli.view;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kafkarf.app.Preview;
import kafkarf.cli.advice.Advice;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.plan.CommonNotices;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.state.Stall;

/** Finds the warnings in the preview of execute, rollback or cancel. */
final class PreviewWarnings {
  private final Advice advice;
  private final Preview preview;
  private final Preflight run;
  private final Set<Notice> found = new LinkedHashSet<>();

  PreviewWarnings(Advice advice, Preview preview) {
    this.advice = advice;
    this.preview = preview;
    run = preview.preflight();
  }

  List<Notice> all() {
    if (preview.planned() != null) {
      found.addAll(Preview.notRepeated(preview.planned().warnings()));
    }
    addGuards();
    addOtherRuns();
    addWaits();
    found.addAll(ForecastView.warnings(run.forecast(), run.options().limits().throttle()));
    addSettings();
    if (!run.unmeasuredDisks().isEmpty()) {
      found.removeIf(warning -> warning.is(Problem.CAPACITY_UNKNOWN));
      found.add(
          Problem.CAPACITY_UNKNOWN.notice(
              "No disk capacity is reported for %s, so the disk guard does not apply there."
                  .formatted(Words.brokers(run.unmeasuredDisks()))));
    }
    run.losses().forEach(loss -> found.add(loss.notice()));
    return List.copyOf(found);
  }

  private void addGuards() {
    Violation.byGuard(run.violations())
        .forEach(
            (guard, cases) ->
                found.add(
                    cases.get(0).liftedBy(run.options().allowed())
                        ? CommonNotices.guardLifted(guard, cases)
                        : Problem.BLOCKED.notice(Violation.blocked(guard, cases))));
  }

  private void addOtherRuns() {
    if (preview.detail() instanceof Preview.Moves moves && !moves.later().isEmpty()) {
      found.add(
          Problem.LATER_PLAN.notice(
              "A later plan has moved some of these partitions, so this undoes only the rest.",
              "To undo everything, first run: "
                  + advice.commandFor(moves.later().get(0), "rollback")));
    }
    if (!run.cancels().isEmpty() && !preview.running()) {
      found.add(
          Problem.NO_RUNNER.notice(
              "No kafka-rf is known to be running this plan, so none is stopped.",
              "A kafka-rf elsewhere stops once it sees its moves cancelled; another tool may submit"
                  + " them again."));
    }
  }

  private void addWaits() {
    RunReport.grouped(run.stalls().stream().collect(Collectors.toMap(Stall::id, Stall::reason)))
        .forEach(line -> addWait(line + "."));
    run.blockedHolds()
        .forEach((topic, obstacle) -> addWait(MinIsrView.cannotHold(topic, obstacle)));
    run.blockedMinIsrs()
        .forEach((topic, obstacle) -> addWait(MinIsrView.cannotChange(topic, obstacle)));
  }

  private void addWait(String what) {
    found.add(Problem.HAS_TO_WAIT.notice("Has to wait: " + what));
  }

  private void addSettings() {
    if (!run.noneToSpare().isEmpty()) {
      found.add(CommonNotices.noneToSpare(run.noneToSpare()));
    }
    if (!run.dropsIntoElr().isEmpty()) {
      found.add(
          Problem.DROPPED_REPLICA_IN_ELR.notice(
              Words.some(run.dropsIntoElr())
                  + " will have fewer replicas than min.insync.replicas. Kafka then keeps the"
                  + " dropped ones in the ELR, and changing min ISR meanwhile can stop their"
                  + " brokers from restarting.",
              "The run clears the ELR where it can; --hold-min-isr keeps them out of it."));
    }
    if (!run.withoutNote().isEmpty()) {
      found.add(
          Problem.NO_NOTE.notice(
              ("No note can be left on %s: both throttled-replicas lists are *, or may not be"
                   + " changed. So if this run is killed, only this machine's record can put back"
                   + " what it borrows there.")
                  .formatted(Words.some(run.withoutNote()))));
    }
  }
}
