package kafkarf.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.format.stored.JournalLineV1;
import org.jspecify.annotations.Nullable;

/** What became of a plan, as its journal tells it. Times are those of the journal, in UTC. */
public final class History {
  private static final Set<String> STALLS = Set.of("stalled", "held", "skipped");

  /** Every time that partitions stalled, were held or were skipped for one reason. */
  record Stall(String kind, String reason, String first, String last, Set<String> partitions) {}

  /**
   * One setting, from when it was borrowed until it was returned. Either time is null if this
   * journal lacks it: the run of another plan can take a loan over.
   */
  record Loan(
      String setting,
      @Nullable String topic,
      @Nullable Integer broker,
      @Nullable String value,
      @Nullable String prior,
      @Nullable String borrowed,
      @Nullable String returned) {}

  private final List<Run> runs = new ArrayList<>();
  private final Map<List<String>, Stall> stalls = new LinkedHashMap<>();
  private final List<Loan> loans = new ArrayList<>();
  private final Map<List<Object>, Integer> openLoans = new HashMap<>();
  private int unreadableLines;

  private History() {}

  /** Merges the copies of a journal, in which null stands for a line that cannot be read. */
  public static History of(List<List<@Nullable JournalLineV1>> copies) {
    History history = new History();
    Map<List<Object>, List<JournalLineV1>> commands = new LinkedHashMap<>();
    for (List<@Nullable JournalLineV1> copy : copies) {
      List<List<JournalLineV1>> parts = byCommand(copy);
      history.unreadableLines =
          Math.max(
              history.unreadableLines, copy.size() - parts.stream().mapToInt(List::size).sum());
      parts.forEach(
          lines ->
              commands.merge(List.of(lines.get(0)), lines, (a, b) -> a.size() >= b.size() ? a : b));
    }
    commands.values().stream()
        .sorted(Comparator.comparing(lines -> lines.get(0).at()))
        .forEach(
            lines -> {
              history.runs.add(Run.of(lines));
              lines.forEach(history::add);
            });
    return history;
  }

  /**
   * An adjust writes in the middle of a run. In containers both can have the same process id, so a
   * line belongs to the latest command of its process that has not ended.
   */
  private static List<List<JournalLineV1>> byCommand(List<@Nullable JournalLineV1> lines) {
    List<List<JournalLineV1>> commands = new ArrayList<>();
    Map<Long, Deque<List<JournalLineV1>>> open = new HashMap<>();
    for (JournalLineV1 line : lines) {
      if (line == null) {
        continue;
      }
      Deque<List<JournalLineV1>> ofProcess =
          open.computeIfAbsent(line.pid(), pid -> new ArrayDeque<>());
      if (line.event().equals("start")) {
        ofProcess.push(new ArrayList<>());
        commands.add(ofProcess.element());
      }
      if (!ofProcess.isEmpty()) {
        (line.event().equals("end") ? ofProcess.pop() : ofProcess.element()).add(line);
      }
    }
    return commands;
  }

  static boolean isStall(JournalLineV1 line) {
    return STALLS.contains(line.event());
  }

  private void add(JournalLineV1 line) {
    if (isStall(line) && line.partitions() instanceof List<?> ids) {
      String reason = requireNonNullElse(line.message(), "");
      Stall stall =
          stalls.merge(
              List.of(line.event(), reason),
              new Stall(line.event(), reason, line.time(), line.time(), new LinkedHashSet<>()),
              (earlier, now) ->
                  new Stall(now.kind(), reason, earlier.first(), now.last(), earlier.partitions()));
      ids.forEach(id -> stall.partitions().add(String.valueOf(id)));
    } else if (line.setting() != null
        && (line.event().equals("borrowed") || line.event().equals("returned"))) {
      addLoan(line, line.setting());
    }
  }

  private void addLoan(JournalLineV1 line, String setting) {
    List<Object> key = Arrays.asList(setting, line.topic(), line.broker());
    boolean returns = line.event().equals("returned");
    Integer open = returns ? openLoans.remove(key) : openLoans.putIfAbsent(key, loans.size());
    if (open == null) {
      loans.add(
          new Loan(
              setting,
              line.topic(),
              line.broker(),
              returns ? null : line.value(),
              line.prior(),
              returns ? null : line.time(),
              returns ? line.time() : null));
    } else if (returns) {
      Loan loan = loans.get(open);
      loans.set(
          open,
          new Loan(
              setting,
              loan.topic(),
              loan.broker(),
              loan.value(),
              loan.prior(),
              loan.borrowed(),
              line.time()));
    }
  }

  List<Run> runs() {
    return runs;
  }

  List<Stall> stalls() {
    return List.copyOf(stalls.values());
  }

  List<Loan> loans() {
    return loans;
  }

  int unreadableLines() {
    return unreadableLines;
  }
}
