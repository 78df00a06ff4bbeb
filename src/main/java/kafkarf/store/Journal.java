package kafkarf.store;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import kafkarf.format.Json;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.format.stored.JournalLineV1;
import kafkarf.format.stored.JournalReader;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.InputException;
import kafkarf.report.History;
import kafkarf.report.JournalCopy;

/**
 * Appends lines to journal.jsonl, beside each run.json, and reads them back. A line that cannot be
 * written is warned of, and stops nothing.
 */
public final class Journal {
  private record Line(String time, String event, long pid, @JsonUnwrapped Object fields) {}

  private final RunPlaces places;
  private final Set<Path> cutShort = new HashSet<>();

  /** Lines wait here until a bare file's plan has been saved. */
  private final StringBuilder pending = new StringBuilder();

  public Journal(RunPlaces places) {
    this.places = places;
  }

  /** What every copy of the journal says. */
  public History read() {
    Map<Path, JournalCopy> copies = new LinkedHashMap<>();
    for (Path place : places.everywhere()) {
      Path file = place.resolve(OwnFiles.JOURNAL);
      if (Files.exists(file) && copies.keySet().stream().noneMatch(other -> isSame(other, file))) {
        copies.put(file, read(file));
      }
    }
    return History.of(copies.values());
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.mismatch(one, other) < 0;
    } catch (IOException e) {
      // Reading it will say what is wrong.
      return false;
    }
  }

  private static JournalCopy read(Path file) {
    JournalCopy copy = new JournalCopy();
    JournalReader.read(
        file,
        line -> {
          if (line != null && line.version() > JournalLineV1.VERSION) {
            throw new InputException(
                file + " has a newer format than this kafka-rf reads.", StoredFormat.UPGRADE);
          }
          copy.add(line);
        });
    return copy;
  }

  /** Finds damage before anything is changed. */
  public void check() {
    for (Path place : places.writable()) {
      Path file = place.resolve(OwnFiles.JOURNAL);
      if (Boolean.TRUE.equals(places.read(file, () -> JournalReader.endsInMidLine(file)))) {
        cutShort.add(file);
      }
    }
  }

  public void append(String event, Object fields) {
    String time = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    pending.append(Json.line(new Line(time, event, ProcessHandle.current().pid(), fields)));
    if (places.planId().isEmpty()) {
      return;
    }
    for (Path place : places.writable()) {
      Path file = place.resolve(OwnFiles.JOURNAL);
      try {
        if (!places.isDamaged(file)) {
          Files.createDirectories(place);
          Files.writeString(
              file,
              (cutShort.remove(file) ? "\n" : "") + pending,
              StandardOpenOption.CREATE,
              StandardOpenOption.APPEND);
        }
      } catch (IOException e) {
        places.passOver(file, "Cannot write " + file + ": " + Input.reason(e) + ".");
      }
    }
    pending.setLength(0);
  }
}
