package kafkarf.cli.command;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.format.input.Input;
import kafkarf.format.input.RackReader;
import kafkarf.message.InputException;
import kafkarf.model.RackRules;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give each broker's rack, or turn rack awareness off. */
final class RackOptions {
  @Option(
      names = "--racks",
      paramLabel = "FILE|1:a,2:b",
      description =
          "Each broker's rack, for --describe or in place of broker.rack. CSV, id=rack lines, or"
              + " output of kafka-broker-api-versions.sh or kafka-cluster.sh list-endpoints.")
  @Nullable String argument;

  @Option(
      names = "--rack-levels",
      paramLabel = "REGEX",
      description =
          "Finds the sites in rack names that are not paths like /dc1/r1: a group for each level,"
              + " as '(.*)-(.*)' for fra-r1.")
  private @Nullable String levels;

  @Option(names = "--disable-rack-aware", description = "Ignore racks.")
  private boolean disabled;

  RackReader.Listing listing() {
    if (argument == null) {
      return RackReader.Listing.NONE;
    }
    return RackReader.isInline(argument) && !new File(argument).exists()
        ? new RackReader.Listing(RackReader.readInline(argument), false)
        : RackReader.read(Input.readSmall(Path.of(argument)));
  }

  /**
   * The rack rules that these options ask for. With describe text ({@code ofText}), {@code --racks}
   * is left out of the rules: text has no racks to override, so the flag is read as part of the
   * input.
   */
  RackRules rules(boolean ofText) {
    Map<Integer, String> given = new TreeMap<>();
    (ofText ? RackReader.Listing.NONE : listing())
        .brokers()
        .forEach(broker -> given.compute(broker.id(), (id, none) -> broker.rack()));
    try {
      return new RackRules(disabled, given, levels);
    } catch (IllegalArgumentException e) {
      throw new InputException(
          "--rack-levels is not a regular expression with a group for each level.",
          "For racks like fra-r1, write '(.*)-(.*)'.");
    }
  }
}
