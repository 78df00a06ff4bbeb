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
 * One copy of a journal, sorted by command as it is read. A large run writes half a million lines,
 * so only what a report needs is kept.
 */
public final class JournalCopy {
  /** What one command wrote. */
  static final class Command {
    /** Its start first, and none of those that come by the partition or the setting. */
    final List<JournalLine> lines = new ArrayList<>();

    /** Each borrowing and each return, still to be paired. */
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
   * Takes the next line, or null for one that cannot be read. An adjust writes in the middle of a
   * run. In containers both can have the same process id, so a line belongs to the latest command
   * of its process that has not ended.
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
