package kafkarf.cli;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells the operator what to use in kafka-rf in place of a flag of Kafka's own scripts, or of kcat.
 */
final class StockFlags {
  private static final Map<String, String> OURS =
      Map.ofEntries(
          Map.entry("--generate", "Use kafka-rf plan."),
          Map.entry(
              "--execute",
              "Use kafka-rf execute FILE for a reassignment file, or kafka-rf apply to plan and"
                  + " run."),
          Map.entry(
              "--reassignment-json-file",
              "Give the file as an argument, as in kafka-rf execute FILE or kafka-rf status FILE."),
          Map.entry("--verify", "Use kafka-rf status FILE."),
          Map.entry("--list", "Use kafka-rf status, with no plan."),
          Map.entry("--cancel", "Use kafka-rf cancel FILE."),
          Map.entry("--cancel-all", "Use kafka-rf cancel --all."),
          Map.entry(
              "--additional",
              "Use kafka-rf adjust for a new throttle, or --allow other-reassignments for a second"
                  + " run."),
          Map.entry("--preserve-throttles", "Leave it out: kafka-rf status changes nothing."),
          Map.entry("--zookeeper", "Use --bootstrap-server, with the address of a broker."),
          Map.entry(
              "--bootstrap-server",
              "The command comes first, as in kafka-rf status --bootstrap-server HOST:PORT."),
          Map.entry("-b", "Use --bootstrap-server."),
          Map.entry("-t", "Use --topic."),
          Map.entry("--replicas", "Use --replication-factor."),
          Map.entry("--min-isr", "--set-min-isr changes min.insync.replicas."));

  private StockFlags() {}

  /**
   * The advice for the first of these arguments that is a flag of another tool; null if none is.
   * The advice repeats nothing that was typed, which could be a password.
   */
  static @Nullable String cureFor(List<String> unmatched) {
    return unmatched.stream()
        .map(word -> OURS.get(word.split("=", 2)[0]))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
