package kafkarf.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;
import static kafkarf.message.Words.number;
import static kafkarf.message.Words.some;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/** Describes what became of a plan. The tables are cut short, so that the page stays small. */
record HistorySections(Change change, History history) {
  private static final int MOST_ROWS = 100;
  private static final int MOST_CHARTS = 6;
  private static final int MOST_OWNERS = 30;
  private static final Comparator<@Nullable String> EARLIER_FIRST =
      Comparator.nullsLast(Comparator.naturalOrder());
  private static final Comparator<@Nullable String> LATER_FIRST =
      Comparator.nullsLast(Comparator.reverseOrder());

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>(List.of(new Block.Heading("Who ran what")));
    if (history.unreadableLines() > 0) {
      blocks.add(
          new Block.Verdict(
              Block.Tone.BAD,
              "The journal is incomplete: "
                  + count(history.unreadableLines(), "line")
                  + " of it cannot be read."));
    }
    List<Run> runs = history.runs();
    if (runs.isEmpty()) {
      blocks.add(new Block.Text("No journal of a run is in the plan folder or the state folder."));
      return blocks;
    }
    boolean severalClusters =
        runs.stream().map(Run::clusterId).filter(Objects::nonNull).distinct().count() > 1;
    addTable(
        blocks,
        runs,
        run -> runRow(run, severalClusters),
        "Started (UTC)",
        "By",
        "Command",
        "Planned",
        "Took",
        "Ended");
    blocks.addAll(time(runs));
    blocks.add(new Block.Heading("Stalls"));
    addTable(
        blocks,
        history.stalls(),
        stall ->
            List.of(
                time(stall.first()),
                time(stall.last()),
                stall.kind(),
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
        alike(history.borrowings()),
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
    if (runs.stream().anyMatch(Run::byStockTools)) {
      blocks.add(
          new Block.Text(
              "The stock procedure journals only its steps, not its stalls or settings. Its last"
                  + " check fails while any setting is left."));
    }
    return blocks;
  }

  /** Shows the last rows. */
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

  private static List<String> runRow(Run run, boolean namesCluster) {
    String program = run.byStockTools() ? run.command() : "kafka-rf";
    Long planned = run.plannedSeconds();
    String why = run.reason().isEmpty() ? requireNonNullElse(run.cause(), "") : run.reason();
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
        run.exitCode() == null
            ? "not recorded: killed, or still running"
            : "exit " + run.exitCode() + (why.isEmpty() ? "" : ": " + why));
  }

  private List<Block> time(List<Run> runs) {
    List<Block.Fact> facts = new ArrayList<>();
    if (change.figures().replicasToCopy() > 0) {
      facts.add(new Block.Fact("Planned", new ChangeSections(change).time(change.seconds()) + "."));
    }
    for (String command : List.of("execute", "rollback")) {
      List<Run> own = runs.stream().filter(run -> run.goal().equals(command)).toList();
      if (!own.isEmpty()) {
        String atLeast = own.stream().anyMatch(run -> run.exitCode() == null) ? "at least " : "";
        facts.add(
            new Block.Fact(
                "Taken by " + command,
                atLeast
                    + duration(own.stream().mapToLong(Run::seconds).sum())
                    + ", in "
                    + count(own.size(), "run")
                    + "."));
      }
    }
    Instant end = runs.stream().map(Run::ended).max(Comparator.naturalOrder()).orElseThrow();
    facts.add(
        new Block.Fact(
            "First command to last",
            duration(Duration.between(Instant.parse(runs.get(0).started()), end).toSeconds())
                + "."));
    List<Block> blocks =
        new ArrayList<>(
            List.of(new Block.Heading("Time planned and time taken"), new Block.Facts(facts)));
    List<Timeline> longest =
        runs.stream()
            .filter(run -> run.goal().matches("execute|rollback") && run.progress().size() > 1)
            .sorted(Comparator.comparingLong(run -> -run.seconds()))
            .limit(MOST_CHARTS)
            .sorted(Comparator.comparingInt(runs::indexOf))
            .map(run -> Timeline.of(run.command() + ", " + time(run.started()), run))
            .toList();
    blocks.addAll(longest.isEmpty() ? List.of() : List.of(new Block.Timelines(longest)));
    return blocks;
  }

  /**
   * Borrowings that differ only in their owners and times. Those that were not returned come last.
   */
  private static List<List<History.Borrowing>> alike(List<History.Borrowing> borrowings) {
    return borrowings.stream()
        .collect(
            groupingBy(
                borrowing ->
                    List.of(
                        borrowing.setting(),
                        valueOf(borrowing),
                        priorOf(borrowing),
                        borrowing.returned() == null),
                LinkedHashMap::new,
                toList()))
        .values()
        .stream()
        .sorted(Comparator.comparing(group -> group.get(0).returned() == null))
        .toList();
  }

  private static String valueOf(History.Borrowing borrowing) {
    return borrowing.setting().endsWith("throttled.replicas")
        ? "the replicas being copied"
        : spelled(borrowing, requireNonNullElse(borrowing.value(), "-"));
  }

  private static String priorOf(History.Borrowing borrowing) {
    return spelled(borrowing, requireNonNullElse(borrowing.prior(), "unset"));
  }

  private static String spelled(History.Borrowing borrowing, String value) {
    return borrowing.setting().endsWith("throttled.rate") && value.matches("\\d{4,18}")
        ? Words.rate(Long.parseLong(value)) + "/s"
        : value;
  }

  private static List<String> borrowingRow(List<History.Borrowing> borrowings) {
    History.Borrowing first = borrowings.get(0);
    Set<String> names = new HashSet<>();
    String borrowed = null;
    String returned = null;
    for (History.Borrowing borrowing : borrowings) {
      names.add(requireNonNullElse(borrowing.topic(), String.valueOf(borrowing.broker())));
      borrowed =
          EARLIER_FIRST.compare(borrowed, borrowing.borrowed()) <= 0
              ? borrowed
              : borrowing.borrowed();
      returned =
          LATER_FIRST.compare(returned, borrowing.returned()) <= 0
              ? returned
              : borrowing.returned();
    }
    List<String> owners =
        names.stream()
            .sorted(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
            .toList();
    return List.of(
        first.setting(),
        (first.topic() != null ? "" : owners.size() == 1 ? "broker " : "brokers ")
            + owners.stream().limit(MOST_OWNERS).collect(joining(", "))
            + (owners.size() > MOST_OWNERS
                ? " and " + number(owners.size() - MOST_OWNERS) + " more"
                : ""),
        valueOf(first),
        priorOf(first),
        borrowed == null ? "not in this journal" : time(borrowed),
        returned == null ? "NOT in this journal" : time(returned));
  }

  static String time(String instant) {
    return Instant.parse(instant)
        .truncatedTo(ChronoUnit.SECONDS)
        .toString()
        .replace('T', ' ')
        .replace("Z", "");
  }
}
