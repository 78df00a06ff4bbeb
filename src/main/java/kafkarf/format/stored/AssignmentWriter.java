package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * Writes reassignment JSON, one partition to a line. Topic names need no escaping, so the bytes are
 * put together directly: this is most of what a large plan writes.
 */
public final class AssignmentWriter {
  private static final byte[] PARTITION = "\",\"partition\":".getBytes(US_ASCII);
  private static final byte[] REPLICAS = ",\"replicas\":[".getBytes(US_ASCII);
  private static final byte[] TOPIC = "\n{\"topic\":\"".getBytes(US_ASCII);
  private static final int LONGEST_LINE = 400 + 11 * Replicas.MAX_SIZE;

  private final byte[] buffer = new byte[1 << 16];
  private int size;
  private String topic = "";
  private byte[] topicBytes = {};

  private AssignmentWriter() {}

  /**
   * Writes the target replica list of each move or, if {@code rollback} is set, its original list.
   */
  public static void write(List<Move> moves, boolean rollback, OutputStream out)
      throws IOException {
    AssignmentWriter writer = new AssignmentWriter();
    writer.put("{\"version\":1,\"partitions\":[".getBytes(US_ASCII));
    for (int i = 0; i < moves.size(); i++) {
      Move move = moves.get(i);
      writer.putEntry(move.id(), rollback ? move.from() : move.to(), i == moves.size() - 1);
      if (writer.size > writer.buffer.length - LONGEST_LINE) {
        writer.flushTo(out);
      }
    }
    writer.put("\n]}\n".getBytes(US_ASCII));
    writer.flushTo(out);
  }

  private void putEntry(PartitionId id, Replicas replicas, boolean last) {
    if (!id.topic().equals(topic)) {
      topic = Topic.requireLegalName(id.topic());
      topicBytes = topic.getBytes(US_ASCII);
    }
    put(TOPIC);
    put(topicBytes);
    put(PARTITION);
    put(id.partition());
    put(REPLICAS);
    for (int i = 0; i < replicas.size(); i++) {
      put(replicas.get(i));
      buffer[size++] = i < replicas.size() - 1 ? (byte) ',' : (byte) ']';
    }
    buffer[size++] = '}';
    if (!last) {
      buffer[size++] = ',';
    }
  }

  private void put(byte[] bytes) {
    System.arraycopy(bytes, 0, buffer, size, bytes.length);
    size += bytes.length;
  }

  private void put(int number) {
    int tens = (int) ((number * 0xCCCCCCCDL) >>> 35); // number / 10, without a slow division
    if (tens > 0) {
      put(tens);
    }
    buffer[size++] = (byte) ('0' + number - 10 * tens);
  }

  private void flushTo(OutputStream out) throws IOException {
    out.write(buffer, 0, size);
    size = 0;
  }
}
