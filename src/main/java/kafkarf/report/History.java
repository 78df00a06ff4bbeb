package kafkarf.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import kafkarf.format.stored.Invocation;
import kafkarf.format.stored.JournalLine;
import org.jspecify.annotations.Nullable;

/**
 * The history of a plan, as its journal records it: the commands that ran, the stalls, and the
 * settings that were borrowed and put back. Times are in UTC.
 */
public final class History {
  private static final Set<String> STALLS = Set.of("stalled", "held", "skipped");

  /**
   * A summary of all the journal's events in which partitions stalled, were blocked or were skipped
   * for one reason, with the times of the first and the last.
   *
   * @param kind the event's name: "stalled", "held" (for blocked) or "skipped"
   */
  record StallRow(String kind, String reason, String first, String last, Set<String> partitions) {}

  /**
   * One temporary change of a setting on a topic or broker, with the times at which it was borrowed
   * (changed) and returned (put back). Either time is null if this journal lacks it, as when the
   * run of another plan took over putting the setting back.
   */
  record SettingRow(
      String setting,
      @Nullable String topic,
      @Nullable Integer broker,
      @Nullable String value,
      @Nullable String prior,
      @Nullable String borrowed,
      @Nullable String returned) {
    String owner() {
      return topic != null ? topic : String.valueOf(broker);
    }
  }

  /**
   * A journal message about a setting that is neither a borrowing nor a return, such as a lasting
   * change, or somebody else overwriting the setting.
   */
  record SettingNote(String time, String message) {}

  private final List<JournalledRun> runs = new ArrayList<>();
  private final Map<List<String>, StallRow> stalls = new LinkedHashMap<>();
  private final List<SettingRow> borrowings = new ArrayList<>();

  /**
   * The indexes in {@code borrowings} of the settings that have not been put back yet, by setting
   * and then by topic or broker.
   */
  private final Map<String, Map<String, List<Integer>>> unreturned = new HashMap<>();

  private final List<SettingNote> settingNotes = new ArrayList<>();
  private int unreadableLines;

  private History() {}

  /**
   * Builds the history from all copies of a plan's journal. A command that is in several copies is
   * taken from the copy that has the most lines of it.
   */
  public static History of(Collection<JournalCopy> copies) {
    History history = new History();
    Map<JournalLine, JournalCopy.Command> commands = new LinkedHashMap<>();
    for (JournalCopy copy : copies) {
      history.unreadableLines = Math.max(history.unreadableLines, copy.unreadableLines);
      copy.commands.forEach(
          command ->
              commands.merge(
                  command.lines.get(0), command, (a, b) -> a.length >= b.length ? a : b));
    }
    commands.values().stream()
        .sorted(Comparator.comparing(command -> command.lines.get(0).at()))
        .forEach(
            command -> {
              history.runs.add(JournalledRun.of(command.lines, command.last));
              command.lines.forEach(history::addStall);
              command.lines.forEach(history::addNote);
              command.borrowings.forEach(history::pair);
            });
    return history;
  }

  static boolean isStall(JournalLine line) {
    return STALLS.contains(line.event());
  }

  private void addStall(JournalLine line) {
    if (isStall(line) && line.partitions() instanceof List<?> ids) {
      String reason = requireNonNullElse(line.message(), "");
      StallRow stall =
          stalls.merge(
              List.of(line.event(), reason),
              new StallRow(line.event(), reason, line.time(), line.time(), new LinkedHashSet<>()),
              (earlier, now) ->
                  new StallRow(
                      now.kind(), reason, earlier.first(), now.last(), earlier.partitions()));
      ids.forEach(id -> stall.partitions().add(String.valueOf(id)));
    }
  }

  /**
   * Adds a "borrowed" or a "returned" event to the rows of borrowed settings. A borrowing opens a
   * row for each new value that the setting is given, and a return closes all of that setting's
   * open rows.
   */
  private void pair(SettingRow half) {
    String owner = half.owner();
    Map<String, List<Integer>> ofSetting =
        unreturned.computeIfAbsent(half.setting(), none -> new HashMap<>());
    List<Integer> open = ofSetting.computeIfAbsent(owner, none -> new ArrayList<>(1));
    if (half.returned() == null) {
      if (open.isEmpty()
          || !Objects.equals(borrowings.get(open.get(open.size() - 1)).value(), half.value())) {
        open.add(borrowings.size());
        borrowings.add(half);
      }
      return;
    }
    ofSetting.remove(owner);
    if (open.isEmpty()) {
      borrowings.add(half);
    }
    for (int row : open) {
      SettingRow borrowing = borrowings.get(row);
      borrowings.set(
          row,
          new SettingRow(
              borrowing.setting(),
              borrowing.topic(),
              borrowing.broker(),
              borrowing.value(),
              borrowing.prior(),
              borrowing.borrowed(),
              half.returned()));
    }
  }

  private void addNote(JournalLine line) {
    if (line.event().equals("setting") && line.message() != null) {
      settingNotes.add(new SettingNote(line.time(), line.message()));
    }
  }

  List<JournalledRun> runs() {
    return runs;
  }

  List<Attempt> attempts() {
    return Attempt.among(runs);
  }

  /** Returns the last command that ran the plan or rolled it back, or null if there is none. */
  @Nullable JournalledRun lastMove() {
    return runs.stream()
        .filter(run -> run.invocation().movesPartitions())
        .reduce((first, second) -> second)
        .orElse(null);
  }

  /**
   * Returns the first successful cancel after the last command that ran the plan or rolled it back,
   * or null if there is none.
   */
  @Nullable JournalledRun cancelAfterLastMove() {
    return runs.subList(runs.lastIndexOf(lastMove()) + 1, runs.size()).stream()
        .filter(run -> run.invocation().kind() == Invocation.Kind.CANCEL && run.succeeded())
        .findFirst()
        .orElse(null);
  }

  /**
   * Returns what the last run or rollback of the plan was asked to do, if it did not finish.
   * Returns null if it finished, or there was none.
   */
  public @Nullable Invocation unfinished() {
    JournalledRun last = lastMove();
    return last == null || last.finishes() ? null : last.invocation();
  }

  public boolean endsRolledBack() {
    JournalledRun last = lastMove();
    return last != null
        && last.finishes()
        && last.invocation().goesBack()
        && !last.invocation().isForSomeTopics();
  }

  public boolean hasMovedAnything() {
    return runs.stream()
        .filter(run -> run.invocation().movesPartitions())
        .anyMatch(
            run ->
                run.invocation().goesBack()
                    || run.finishes()
                    || (run.invocation().stockStep() == Invocation.StockStep.STAGE_DONE
                        && run.succeeded())
                    || run.progress().stream().anyMatch(sample -> sample.done() > 0));
  }

  long stillBorrowed() {
    return unreturned.values().stream().mapToLong(Map::size).sum();
  }

  List<StallRow> stalls() {
    return List.copyOf(stalls.values());
  }

  List<SettingRow> borrowings() {
    return borrowings;
  }

  List<SettingNote> settingNotes() {
    return settingNotes;
  }

  int unreadableLines() {
    return unreadableLines;
  }
}
