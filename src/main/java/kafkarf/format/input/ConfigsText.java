package kafkarf.format.input;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafkarf.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Reads the output of {@code kafka-configs.sh --describe --all}, which shows the settings that a
 * topic inherits too.
 */
final class ConfigsText {
  private static final Pattern HEADING =
      Pattern.compile(
          "(?:All|Dynamic|Default) configs for (topic|broker)s? (\\S{1,300}+)[^:]{0,30} are:");
  private static final Pattern ENTRY =
      Pattern.compile("(?<![\\w.:])([\\w.]{1,200}+)=(.*?) sensitive=(?:true|false)");

  /**
   * Orders the values that brokers show for one setting, so that the one which is safest to assume
   * comes last: "true" for unclean elections, and the higher min ISR.
   */
  private static final Comparator<String> SAFER_TO_ASSUME =
      Comparator.<String, Boolean>comparing("true"::equals)
          .thenComparing(String::length)
          .thenComparing(Comparator.naturalOrder());

  private final Map<String, Map<String, String>> byTopic = new HashMap<>();
  private final Map<String, String> ofBrokers = new HashMap<>();
  private @Nullable Map<String, String> current;

  static boolean starts(String line) {
    return line.contains(" configs for ") && HEADING.matcher(line).find();
  }

  /**
   * Reads one line of kafka-configs.sh output. Returns false if the line is not part of such
   * output.
   */
  boolean read(String line) {
    Matcher heading = HEADING.matcher(line);
    if (line.contains(" configs for ") && heading.find()) {
      current =
          heading.group(1).equals("topic")
              ? byTopic.computeIfAbsent(heading.group(2), name -> new HashMap<>())
              : ofBrokers;
      return true;
    }
    Matcher entry = ENTRY.matcher(line);
    if (current == null || !line.contains(" sensitive=") || !entry.find()) {
      return false;
    }
    if (Stream.of(Setting.values()).anyMatch(setting -> setting.key().equals(entry.group(1)))) {
      current.merge(entry.group(1), entry.group(2), BinaryOperator.maxBy(SAFER_TO_ASSUME));
    }
    return true;
  }

  /**
   * Returns the value of a setting as shown under the topic's own heading, or null if none was
   * shown.
   */
  @Nullable String of(String topic, Setting setting) {
    return byTopic.getOrDefault(topic, Map.of()).get(setting.key());
  }

  @Nullable String inherited(Setting setting) {
    return ofBrokers.get(setting.key());
  }
}
