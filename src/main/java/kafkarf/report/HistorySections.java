package kafkarf.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;
import static kafkarf.message.Words.number;
import static kafkarf.message.Words.some;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import kafkarf.message.Words;
import kafkarf.rollout.state.Event;
import org.jspecify.annotations.Nullable;

/**
 * Builds the sections of a report that come from the journal: who ran what, the time taken, the
 * stalls, and the settings that were changed. Long tables are cut short, so that the page stays
 * small.
 */
record HistorySections(Change change, History history) {
  private static final int MOST_ROWS = 100;
  private static final int MOST_CHARTS = 6;
  private static final int MOST_OWNERS = 30;

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>(List.of(new Block.Heading("Who ran what")));
    if (history.unreadableLines() > 0) {
      blocks.add(
          new Block.Banner(
              Block.Tone.BAD,
              "The journal is incomplete: "
                  + count(history.unreadableLines(), "line")
                  + " of it cannot be read."));
    }
    List<JournalledRun> runs = history.runs();
    if (runs.isEmpty()) {
      blocks.add(new Block.Text("No journal of a run is in the plan folder or the state folder."));
      return blocks;
    }
    boolean severalClusters =
        runs.stream().map(JournalledRun::clusterId).filter(Objects::nonNull).distinct().count() > 1;
    List<Attempt> attempts = history.attempts();
    Set<JournalledRun> resumed = new HashSet<>();
    attempts.forEach(each -> resumed.addAll(each.runs().subList(0, each.runs().size() - 1)));
    addTable(
        blocks,
        runs,
        run -> runRow(run, severalClusters, resumed.contains(run)),
        "Started (UTC)",
        "By",
        "Command",
        "Planned",
        "Took",
        "Ended");
    blocks.addAll(timeTaken(attempts));
    blocks.add(new Block.Heading("Stalls"));
    addTable(
        blocks,
        history.stalls(),
        stall ->
            List.of(
                time(stall.first()),
                time(stall.last()),
                stall.kind().equals(Event.Kind.BLOCKED.id()) ? "blocked" : stall.kind(),
                stall.reason(),
                some(stall.partitions())),
        "First (UTC)",
        "Last",
        "What",
        "Why",
        "Partitions");
    blocks.add(new Block.Heading("Settings borrowed and returned"));
    addTable(
        blocks,
        periods(history.borrowings()),
        HistorySections::borrowingRow,
        "Setting",
        "Of",
        "Set to",
        "Before",
        "Borrowed (UTC)",
        "Returned");
    if (!history.settingNotes().isEmpty()) {
      blocks.add(new Block.Heading("Other changes of settings"));
      addTable(
          blocks,
          history.settingNotes(),
          note -> List.of(time(note.time()), note.message()),
          "When (UTC)",
          "What");
    }
    if (runs.stream().anyMatch(run -> run.invocation().stockStep() != null)) {
      blocks.add(
          new Block.Text(
              "The stock procedure journals only its steps, not its stalls or settings. Its last"
                  + " check fails while any setting is left."));
    }
    return blocks;
  }

  /**
   * Adds a table of the last 100 items to the blocks, and says how many earlier items are left out.
   */
  private static <T> void addTable(
      List<Block> blocks, List<T> items, Function<T, List<String>> row, String... titles) {
    int omitted = Math.max(0, items.size() - MOST_ROWS);
    if (omitted > 0) {
      blocks.add(
          new Block.Text(
              "The first " + count(omitted, "row") + " are only in the JSON form of this report."));
    }
    blocks.add(
        items.isEmpty()
            ? new Block.Text("None is recorded.")
            : Block.Table.of(items.stream().skip(omitted).map(row).map(Report::cut), titles));
  }

  private static List<String> runRow(JournalledRun run, boolean namesCluster, boolean resumed) {
    String program = run.invocation().stockStep() != null ? run.command() : "kafka-rf";
    Long planned = run.plannedSeconds();
    return List.of(
        time(run.started()),
        run.user()
            + " on "
            + run.host()
            + (namesCluster && run.clusterId() != null ? ", for cluster " + run.clusterId() : ""),
        program
            + " "
            + run.arguments().stream().map(String::valueOf).map(Words::shell).collect(joining(" ")),
        planned == null || planned == 0 ? "-" : duration(planned),
        (run.exitCode() == null ? "at least " : "") + duration(run.seconds()),
        ending(run, resumed));
  }

  private static String ending(JournalledRun run, boolean resumed) {
    if (run.exitCode() == null) {
      return resumed ? "killed" : "not recorded: killed, or still running";
    }
    String why = run.reason().isEmpty() ? requireNonNullElse(run.cause(), "") : run.reason();
    return "exit " + run.exitCode() + (why.isEmpty() ? "" : ": " + why);
  }

  private List<Block> timeTaken(List<Attempt> all) {
    List<Block.Fact> facts = new ArrayList<>();
    if (change.figures().replicasToCopy() > 0) {
      facts.add(new Block.Fact("Planned", new ChangeSections(change).time(change.seconds()) + "."));
    }
    List<Timeline> charts = new ArrayList<>();
    for (Attempt attempt : all.subList(Math.max(0, all.size() - MOST_CHARTS), all.size())) {
      String name = attempt.back() ? "rollback" : "change";
      long between = attempt.secondsBetweenRuns();
      facts.add(
          new Block.Fact(
              "Taken by the " + name,
              (attempt.lastRun().finishes() ? "" : "unfinished after ")
                  + duration(attempt.seconds())
                  + ", in "
                  + count(attempt.runs().size(), "run")
                  + (between == 0 ? "." : ", with " + duration(between) + " between them.")));
      if (attempt.runs().stream().mapToInt(run -> run.progress().size()).sum() > 1) {
        charts.add(
            Timeline.of(
                "The " + name + ", from " + time(attempt.runs().get(0).started()), attempt));
      }
    }
    List<Block> blocks =
        new ArrayList<>(
            List.of(new Block.Heading("Time planned and time taken"), new Block.Facts(facts)));
    if (!charts.isEmpty()) {
      blocks.add(new Block.Timelines(charts));
    }
    return facts.isEmpty() ? List.of() : blocks;
  }

  /**
   * Merges borrowed settings into table rows. Topics or brokers share a row if they had the same
   * setting changed from and to the same values, at overlapping times. Rows of settings that were
   * not put back come last.
   */
  private static List<Period> periods(List<History.SettingRow> borrowings) {
    List<Period> periods = new ArrayList<>();
    Map<List<Object>, Period> latest = new HashMap<>();
    for (History.SettingRow each : borrowings) {
      List<Object> kind =
          List.of(
              each.setting(),
              valueOf(each),
              priorOf(each),
              each.borrowed() == null,
              each.returned() == null);
      Period period = latest.get(kind);
      if (period == null || !period.takes(each)) {
        period = new Period(each);
        latest.put(kind, period);
        periods.add(period);
      }
    }
    return periods.stream()
        .sorted(Comparator.comparing(period -> period.returned == null))
        .toList();
  }

  private static final class Period {
    final History.SettingRow first;
    final Set<String> owners =
        new TreeSet<>(
            Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
    @Nullable String returned;

    Period(History.SettingRow first) {
      this.first = first;
      returned = first.returned();
      owners.add(first.owner());
    }

    boolean takes(History.SettingRow next) {
      if (isAfter(next.borrowed(), returned) || !owners.add(next.owner())) {
        return false;
      }
      if (isAfter(next.returned(), returned)) {
        returned = next.returned();
      }
      return true;
    }

    private static boolean isAfter(@Nullable String one, @Nullable String other) {
      return one != null && other != null && Instant.parse(one).isAfter(Instant.parse(other));
    }
  }

  private static String valueOf(History.SettingRow borrowing) {
    return borrowing.setting().endsWith("throttled.replicas")
        ? "the replicas being copied"
        : spelled(borrowing, requireNonNullElse(borrowing.value(), "-"));
  }

  private static String priorOf(History.SettingRow borrowing) {
    return spelled(borrowing, requireNonNullElse(borrowing.prior(), "unset"));
  }

  private static String spelled(History.SettingRow borrowing, String value) {
    return borrowing.setting().endsWith("throttled.rate") && value.matches("\\d{4,18}")
        ? Words.rate(Long.parseLong(value)) + "/s"
        : value;
  }

  private static List<String> borrowingRow(Period period) {
    History.SettingRow first = period.first;
    Set<String> owners = period.owners;
    return List.of(
        first.setting(),
        (first.topic() != null ? "" : owners.size() == 1 ? "broker " : "brokers ")
            + owners.stream().limit(MOST_OWNERS).collect(joining(", "))
            + (owners.size() > MOST_OWNERS
                ? " and " + number(owners.size() - MOST_OWNERS) + " more"
                : ""),
        valueOf(first),
        priorOf(first),
        first.borrowed() == null ? "not in this journal" : time(first.borrowed()),
        period.returned == null ? "NOT in this journal" : time(period.returned));
  }

  static String time(String instant) {
    return Instant.parse(instant)
        .truncatedTo(ChronoUnit.SECONDS)
        .toString()
        .replace('T', ' ')
        .replace("Z", "");
  }
}
