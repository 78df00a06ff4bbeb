package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * Reads back what {@link AssignmentWriter} wrote, in a fraction of a JSON parser's time. It relies
 * on that layout, so it is only for files whose digests have been checked.
 */
public final class StageReader {
  private static final int BEFORE_NAME = "{\"topic\":\"".length();

  private final byte[] text;
  private final int[] ids = new int[Replicas.MAX_SIZE];
  private int at = 1;

  private StageReader(byte[] text) {
    this.text = text;
  }

  /** The two files of a stage list the same partitions in the same order. */
  public static List<Move> moves(byte[] forward, byte[] rollback) {
    StageReader to = new StageReader(forward);
    StageReader from = new StageReader(rollback);
    List<Move> moves = new ArrayList<>();
    String topic = "";
    while (to.skipTo('{') && from.skipTo('{')) {
      int start = to.at + BEFORE_NAME;
      to.at = start;
      to.skipTo('"');
      from.at += BEFORE_NAME + to.at - start;
      String name = new String(forward, start, to.at - start, US_ASCII);
      topic = name.equals(topic) ? topic : Topic.requireLegalName(name);
      to.skipTo(':');
      moves.add(new Move(new PartitionId(topic, to.number()), from.list(), to.list()));
    }
    return moves;
  }

  private boolean skipTo(char mark) {
    while (at < text.length && text[at] != mark) {
      at++;
    }
    return at < text.length;
  }

  /** The number that follows the present mark. */
  private int number() {
    int value = 0;
    while (text[++at] >= '0' && text[at] <= '9') {
      value = value * 10 + (text[at] - '0');
    }
    return value;
  }

  private Replicas list() {
    skipTo('[');
    int size = 0;
    while (text[at] != ']') {
      ids[size++] = number();
    }
    return Replicas.firstOf(ids, size);
  }
}
