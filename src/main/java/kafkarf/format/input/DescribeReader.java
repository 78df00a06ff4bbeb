package kafkarf.format.input;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.app.DescribedCluster;
import kafkarf.format.input.FieldScanner.Field;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import org.jspecify.annotations.Nullable;

/** Reads the output of {@code kafka-topics.sh --describe}, from Kafka 0.8 on. */
final class DescribeReader {
  static final String COMMAND =
      "kafka-topics.sh --bootstrap-server HOST:PORT --describe > describe.txt";

  private static final int ROW =
      bit(Field.PARTITION) | bit(Field.LEADER) | bit(Field.REPLICAS) | bit(Field.ISR);

  /**
   * The bits of the fields that some versions of Kafka print after the ISR. A version that prints
   * such a field prints it on every row.
   */
  private static final int TRAILING =
      bit(Field.ELR) | bit(Field.LAST_KNOWN_ELR) | bit(Field.OFFLINE);

  /**
   * Matches a throttled-replicas setting in a topic's Configs. It needs a pattern of its own,
   * because commas separate both the settings and the entries of this list.
   */
  private static final Pattern THROTTLED_REPLICAS =
      Pattern.compile("(leader|follower)\\.replication\\.throttled\\.replicas=([\\d:*, ]*[\\d*])");

  private final Lines line;
  private final FieldScanner scanner;
  private final ClusterListing listing;
  private long skippedBytes;
  private int joinedUpTo;
  private int previousRowLine = -1;
  private int previousFields;
  private boolean previousMoving;
  private boolean hidesMoves;

  private DescribeReader(Input input) {
    line = new Lines(input);
    scanner = new FieldScanner(input);
    listing = new ClusterListing(input, COMMAND);
  }

  static DescribedCluster read(Input input) {
    DescribeReader reader = new DescribeReader(input);
    while (reader.line.next()) {
      reader.readLine();
    }
    return reader.listing.build(
        reader.hidesMoves ? Set.of(ClusterState.Gap.MOVES) : Set.of(), false);
  }

  private void readLine() {
    line.requireShort();
    if (line.number <= joinedUpTo) {
      return;
    }
    if (!scanner.open(line)) {
      skip();
      return;
    }
    try {
      if (scanner.peek() == Field.PARTITION) {
        readRow();
      } else {
        readHeader();
      }
    } catch (IllegalArgumentException e) {
      if (UnparsedLines.isProse(line.text())) {
        return;
      }
      throw listing.damaged(
          line.number,
          "this line of topic %s cannot be read: %s."
              .formatted(Words.quote(scanner.topic()), e.getMessage()));
    }
  }

  private void skip() {
    if (!listing.configs.read(line.text())) {
      UnparsedLines.requireHarmless(line, previousRowLine == line.number - 1, listing);
      skippedBytes += line.end - line.start + 1;
      if (skippedBytes > UnparsedLines.MOST_BYTES) {
        throw line.error(
            "by here, 8 MiB of it are no describe output.",
            "Check that it is the right file. Save one with: " + COMMAND);
      }
    }
  }

  /**
   * Returns the rest of a topic's Configs, if the header was wrapped onto further lines before the
   * topic's first row. Those lines are not read again.
   */
  private String wrappedConfigs() {
    StringBuilder rest = new StringBuilder();
    for (Lines next = line.fork();
        next.next() && !scanner.open(next) && next.start - line.end < Lines.MAX_LENGTH; ) {
      String more = UnparsedLines.restOfConfigs(next, listing);
      if (more == null) {
        break;
      }
      rest.append(more);
      joinedUpTo = next.number;
    }
    return rest.toString();
  }

  private void readRow() {
    int index = 0;
    int leader = Partition.NO_LEADER;
    Replicas replicas = Replicas.NONE;
    Replicas isr = Replicas.NONE;
    Replicas adding = Replicas.NONE;
    Replicas removing = Replicas.NONE;
    Replicas elr = Replicas.NONE;
    int seen = 0;
    Field last = Field.PARTITION;
    for (Field field = scanner.next(); field != null; field = scanner.next()) {
      seen = once(seen, field);
      last = field;
      switch (field) {
        case PARTITION -> index = scanner.number();
        case LEADER -> leader = scanner.leader();
        case REPLICAS -> replicas = scanner.list();
        case ISR -> isr = scanner.list();
        case ADDING -> adding = scanner.list();
        case REMOVING -> removing = scanner.list();
        case ELR -> elr = scanner.list();
        case LAST_KNOWN_ELR -> scanner.list();
        case OFFLINE -> listing.offline(replicas, scanner.list());
        case OBSERVERS -> listing.mark(scanner.topic(), scanner.list().size(), false, line.number);
        case DELETING ->
            listing.mark(scanner.topic(), 0, !scanner.word().equals("false"), line.number);
        default -> scanner.word();
      }
    }
    boolean moving = !adding.isEmpty() || !removing.isEmpty();
    requireWhole(seen, last, moving);
    if (line.unterminated() && (seen & TRAILING) == 0) {
      listing.endsIn(replicas, isr);
    }
    listing.row(scanner.topic(), index, leader, replicas, isr, adding, removing, elr, line.number);
    previousMoving = moving;
    previousRowLine = line.number;
    previousFields = seen;
  }

  private void requireWhole(int seen, Field last, boolean moving) {
    if ((seen & ROW) != ROW) {
      throw new IllegalArgumentException("it lacks its Leader, Replicas or Isr");
    }
    boolean brokenMove =
        (seen & bit(Field.ADDING)) != 0 && (seen & bit(Field.REMOVING)) == 0 && !moving;
    // Some versions print Adding Replicas and Removing Replicas on every row, and others only when
    // one of them has a value. So if both are empty at the very end of the input, the row is cut
    // off, unless the row before had them empty too.
    boolean emptyMove =
        last == Field.REMOVING
            && !moving
            && line.unterminated()
            && (previousFields != seen || previousMoving);
    // The last row lacks the fields that the row before had after its ISR. The lost part may have
    // shown a move in flight.
    boolean shorter =
        (previousFields & TRAILING) != 0 && (seen & TRAILING) == 0 && line.unterminated();
    if (brokenMove || emptyMove || shorter) {
      throw new IllegalArgumentException("it ends early");
    }
  }

  private void readHeader() {
    // Before Kafka 2.4, kafka-topics.sh shows no moves in flight. Its headers can be told by having
    // no space after "Topic:".
    hidesMoves |= scanner.isTight();
    String id = null;
    int partitions = -1;
    int factor = -1;
    String configs = "";
    int seen = 0;
    for (Field field = scanner.next();
        field != null;
        field = field == Field.CONFIGS ? null : scanner.next()) {
      seen = once(seen, field);
      switch (field) {
        case TOPIC_ID -> id = topicId(scanner.word());
        case PARTITION_COUNT -> partitions = scanner.number();
        case REPLICATION_FACTOR -> factor = scanner.number();
        case CONFIGS -> configs = scanner.rest();
        default -> scanner.word();
      }
    }
    if (partitions < 0 || factor < 0) {
      throw new IllegalArgumentException("it lacks its PartitionCount or ReplicationFactor");
    }
    if (configs.contains("Partition: ")) {
      throw new IllegalArgumentException("its partitions are on the same line");
    }
    String topic = scanner.topic();
    String all =
        configs.stripTrailing() + ((seen & bit(Field.CONFIGS)) == 0 ? "" : wrappedConfigs());
    Map<Setting, String> stated = new EnumMap<>(Setting.class);
    if (!all.isEmpty()) {
      for (Setting setting : Setting.values()) {
        stated.compute(setting, (key, none) -> valueStart(all, key.key()));
      }
    }
    for (Matcher list = THROTTLED_REPLICAS.matcher(all);
        all.contains(".throttled.") && list.find(); ) {
      stated.put(
          list.group(1).equals("leader") ? Setting.LEADER_REPLICAS : Setting.FOLLOWER_REPLICAS,
          list.group(2));
    }
    listing.header(topic, new ClusterListing.Header(id, partitions, factor, stated), line.number);
    if (configs.contains("MarkedForDeletion:true") || configs.contains("MarkedForDeletion: true")) {
      listing.mark(topic, 0, true, line.number);
    }
  }

  /**
   * Returns the topic id, or null if there is none. Brokers that have no topic ids report an id of
   * all zeros.
   */
  private static @Nullable String topicId(String word) {
    return word.isEmpty() || word.equals("AAAAAAAAAAAAAAAAAAAAAA") ? null : word;
  }

  /**
   * Returns the value of a setting in a topic's Configs, up to its first comma or blank; null if
   * the setting is absent. A value can contain commas, but only the throttled-replicas lists are
   * needed in full, and they are read separately.
   */
  private static @Nullable String valueStart(String configs, String key) {
    for (int at = configs.indexOf(key); at >= 0; at = configs.indexOf(key, at + 1)) {
      int equals = at + key.length();
      if ((at == 0 || configs.charAt(at - 1) == ',' || configs.charAt(at - 1) == ' ')
          && configs.startsWith("=", equals)) {
        int stop = equals + 1;
        while (stop < configs.length() && ", \t`".indexOf(configs.charAt(stop)) < 0) {
          stop++;
        }
        return configs.substring(equals + 1, stop);
      }
    }
    return null;
  }

  private static int once(int seen, Field field) {
    if (field == Field.TOPIC || (field != Field.OTHER && (seen & bit(field)) != 0)) {
      throw new IllegalArgumentException("two lines seem to be joined into one");
    }
    return seen | bit(field);
  }

  @SuppressWarnings("EnumOrdinal") // An EnumSet for each row would slow large files down.
  private static int bit(Field field) {
    return 1 << field.ordinal();
  }
}
