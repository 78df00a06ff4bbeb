package kafkarf.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/**
 * Lists a command's options in groups: first the few that most people need, then the rest by
 * subject.
 */
final class HelpGroups implements CommandLine.IHelpSectionRenderer {
  private static final String FIRST = "Most used";
  private static final String LAST = "Output and scripts";

  private static final Map<String, String> MOST_USED =
      Map.ofEntries(
          Map.entry(
              "apply",
              "--topic --all-topics --replication-factor --set-min-isr --bootstrap-server"
                  + " --throttle --dry-run --yes"),
          Map.entry("cancel", "--all --bootstrap-server --command-config --dry-run --yes"),
          Map.entry(
              "plan",
              "--replication-factor --set-min-isr --topic --all-topics --bootstrap-server"
                  + " --describe --racks --out"),
          Map.entry(
              "execute",
              "--bootstrap-server --command-config --throttle --hold-min-isr --dry-run --yes"),
          Map.entry("status", "--bootstrap-server --command-config --watch --describe"),
          Map.entry("adjust", "--bootstrap-server --command-config --throttle --yes"),
          Map.entry(
              "rollback",
              "--bootstrap-server --command-config --topic --hold-min-isr --dry-run --yes"),
          Map.entry("report", "--out --bootstrap-server --describe --format"),
          Map.entry("check", "--bootstrap-server --describe --racks --fail-on"),
          Map.entry("audit", "--bootstrap-server --describe --racks --policy --lose-racks"),
          Map.entry("snapshot", "--bootstrap-server --command-config --out"));
  private static final String MOST_USED_ELSEWHERE =
      "--bootstrap-server --command-config --dry-run --yes";

  /**
   * The headings of the help in the order shown, each with its options. An option that is under no
   * heading goes last.
   */
  private static final List<Map.Entry<String, String>> SUBJECTS =
      List.of(
          Map.entry(
              "Other changes",
              "--replace-brokers --rebalance --policy --lower --fix-racks --balance-leaders"
                  + " --demote-brokers --leader-racks"),
          Map.entry("What if", "--lose-brokers --after --advise-partitions --consumers"),
          Map.entry(
              "Choosing topics",
              "--topic --all-topics --topics-to-move-json-file --exclude-topic --exclude-internal"
                  + " --current-rf"),
          Map.entry(
              "Placement",
              "--broker-list --exclude-brokers --balance --racks --rack-levels --disable-rack-aware"
                  + " --elect-leaders"),
          Map.entry(
              "The plan, its stages and its pace",
              "--out --step --stage-partitions --stage-bytes --throttle --max-partitions"
                  + " --max-per-broker --hold-min-isr"),
          Map.entry(
              "When to stop", "--until-stage --stop-after --finish-by --cancel-at-stop --max-wait"),
          Map.entry(
              "Guards and verdicts",
              "--allow --max-disk-percent --dry-run --forget-brokers --fail-on --ignore"),
          Map.entry("A saved cluster", "--log-dirs --disk-capacity --min-isr --snapshot"),
          Map.entry("Connection", "--command-config --command-property --timeout --state-dir"));

  /**
   * Sets up a command's help to group its options, and to start with the command's purpose and
   * examples.
   */
  static void install(CommandLine command) {
    command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, new HelpGroups());
    List<String> sections = new ArrayList<>(command.getHelpSectionKeys());
    Collections.rotate(
        sections.subList(
            sections.indexOf(UsageMessageSpec.SECTION_KEY_SYNOPSIS_HEADING), sections.size()),
        2);
    command.setHelpSectionKeys(sections);
  }

  @Override
  public String render(CommandLine.Help help) {
    CommandLine.Model.CommandSpec command = help.commandSpec();
    List<OptionSpec> left = new ArrayList<>(command.options());
    StringBuilder text = new StringBuilder();
    text.append(
        group(
            help, FIRST, take(left, MOST_USED.getOrDefault(command.name(), MOST_USED_ELSEWHERE))));
    SUBJECTS.forEach(
        subject -> text.append(group(help, subject.getKey(), take(left, subject.getValue()))));
    left.sort(Comparator.comparing(OptionSpec::usageHelp).thenComparing(OptionSpec::longestName));
    return text + group(help, LAST, left);
  }

  private static List<OptionSpec> take(List<OptionSpec> left, String names) {
    List<OptionSpec> taken =
        Stream.of(names.split(" "))
            .flatMap(name -> left.stream().filter(option -> option.longestName().equals(name)))
            .toList();
    left.removeAll(taken);
    return taken;
  }

  private static String group(CommandLine.Help help, String heading, List<OptionSpec> options) {
    return options.isEmpty()
        ? ""
        : help.createHeading("%n" + heading + ":%n")
            + help.optionListExcludingGroups(
                options, help.createDefaultLayout(), null, help.parameterLabelRenderer());
  }
}
