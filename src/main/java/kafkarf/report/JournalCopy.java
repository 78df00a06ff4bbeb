package kafkarf.report;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafkarf.format.stored.JournalLine;
import org.jspecify.annotations.Nullable;

/**
 * The content of one journal file, with its lines grouped by the command that wrote them. A plan
 * can have a copy in its plan folder and another in the state folder. A large run writes half a
 * million lines, so only what a report needs is kept.
 */
public final class JournalCopy {
  /** The journal lines that one command wrote. */
  static final class Command {
    /**
     * The command's lines, beginning with its "start" event. The numerous events for single
     * partitions and settings (started, finished, borrowed, returned) are left out.
     */
    final List<JournalLine> lines = new ArrayList<>();

    /**
     * One entry for each "borrowed" and each "returned" event of a setting. {@link History} pairs
     * them up.
     */
    final List<History.SettingRow> borrowings = new ArrayList<>();

    JournalLine last;
    int length;

    private Command(JournalLine start) {
      last = start;
    }
  }

  final List<Command> commands = new ArrayList<>();
  int unreadableLines;

  private final Map<Long, Deque<Command>> open = new HashMap<>();

  /**
   * Adds the journal's next line to the command that wrote it; null counts as an unreadable line.
   * Commands can interleave, as when adjust writes during a run, and in containers both can have
   * the same process id. So a line belongs to the latest command with its process id that has not
   * ended.
   */
  public void add(@Nullable JournalLine line) {
    if (line != null && line.event().equals("start")) {
      Command started = new Command(line);
      commands.add(started);
      open.computeIfAbsent(line.pid(), pid -> new ArrayDeque<>()).push(started);
    }
    Deque<Command> ofProcess = line == null ? null : open.get(line.pid());
    if (line == null || ofProcess == null || ofProcess.isEmpty()) {
      unreadableLines++;
      return;
    }
    Command command = line.event().equals("end") ? ofProcess.pop() : ofProcess.element();
    command.last = line;
    command.length++;
    switch (line.event()) {
      case "borrowed", "returned" -> addBorrowing(command, line);
      case "started", "finished" -> {}
      default -> command.lines.add(line);
    }
  }

  private void addBorrowing(Command command, JournalLine line) {
    String setting = line.setting();
    boolean returns = line.event().equals("returned");
    if (setting != null) {
      command.borrowings.add(
          new History.SettingRow(
              setting,
              line.topic(),
              line.broker(),
              returns ? null : line.value(),
              line.prior(),
              returns ? null : line.time(),
              returns ? line.time() : null));
    }
  }
}
