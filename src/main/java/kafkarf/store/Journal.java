package kafkarf.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kafkarf.format.Json;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.format.stored.JournalLine;
import kafkarf.format.stored.JournalReader;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.InputException;
import kafkarf.report.History;
import kafkarf.report.JournalCopy;
import kafkarf.run.Clock;

/**
 * Appends events to a plan's journal.jsonl, which lies beside each copy of its run.json, and reads
 * them back. The journal is only a log: neither a damaged line nor a failed write stops a command.
 */
public final class Journal {
  private record Line(String time, String event, long pid, @JsonUnwrapped Object fields) {}

  private final RunPlaces places;
  private final Clock clock;
  private final Set<Path> begun = new HashSet<>();

  /**
   * The lines that are not written yet. The plan of a reassignment file has no id, and so no place
   * for a journal, until it has been saved.
   */
  private final StringBuilder pending = new StringBuilder();

  public Journal(RunPlaces places, Clock clock) {
    this.clock = clock;
    this.places = places;
  }

  /**
   * Reads every copy of the plan's journal, in the plan folder and the state folder, and merges
   * them into one history.
   */
  public History read() {
    List<JournalCopy> copies = new ArrayList<>();
    for (Path place : places.everywhere()) {
      Path file = place.resolve(OwnFiles.JOURNAL);
      if (Files.exists(file)) {
        copies.add(read(file));
      }
    }
    return History.of(copies);
  }

  private static JournalCopy read(Path file) {
    JournalCopy copy = new JournalCopy();
    JournalReader.read(
        file,
        line -> {
          if (line != null && line.version() > JournalLine.VERSION) {
            throw new InputException(
                file + " has a newer format than this kafka-rf reads.", StoredFormat.UPGRADE);
          }
          copy.add(line);
        });
    return copy;
  }

  /**
   * Whether the file's last line lacks its line break. A crash can leave that line cut short, or
   * filled with zeros.
   */
  private static boolean endsInMidLine(Path file) throws IOException {
    try (RandomAccessFile text = new RandomAccessFile(file.toFile(), "rw")) {
      text.seek(Math.max(0, text.length() - 1));
      return text.length() > 0 && text.read() != '\n';
    }
  }

  /** Appends an event to each writable copy of the journal, and returns the length of its line. */
  public int append(String event, Object fields) {
    String time = Instant.ofEpochMilli(clock.now()).toString();
    String line = Json.line(new Line(time, event, ProcessHandle.current().pid(), fields));
    pending.append(line);
    if (places.planId().isEmpty()) {
      return line.length();
    }
    for (Path place : places.writable()) {
      Path file = place.resolve(OwnFiles.JOURNAL);
      try {
        if (!places.isDamaged(file)) {
          Files.createDirectories(place);
          Files.writeString(
              file,
              (begun.add(file) && endsInMidLine(file) ? "\n" : "") + pending,
              StandardOpenOption.CREATE,
              StandardOpenOption.APPEND);
        }
      } catch (IOException e) {
        places.passOver(file, "Cannot write " + file + ": " + Input.reason(e) + ".");
      }
    }
    pending.setLength(0);
    return line.length();
  }
}
