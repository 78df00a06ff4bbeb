package kafkarf.cli.view;

import static kafkarf.message.Words.count;
import static kafkarf.message.Words.some;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import kafkarf.audit.Finding;
import kafkarf.message.Words;

/** Shows findings, each with the commands that mend it. */
record FindingsView(
    Terminal terminal,
    List<Finding> findings,
    Function<Finding.Remedy, List<CommandText>> remedies) {
  private static final int MOST_COMMANDS = 2;
  private static final int MOST_OF_A_NAME = 3;
  private static final int MOST_SENTENCES = 5;

  private List<String> commands(Finding finding) {
    return Words.all(
        finding.remedies().stream().flatMap(remedy -> remedies.apply(remedy).stream()).toList());
  }

  record AsJson(
      String name,
      Finding.Severity severity,
      String subjectType,
      List<String> subjects,
      String why,
      List<String> commands) {}

  List<AsJson> json() {
    return findings.stream().map(this::json).toList();
  }

  private AsJson json(Finding f) {
    List<String> subjects = Words.all(f.subjects());
    return new AsJson(f.name(), f.severity(), f.noun(), subjects, f.why(), commands(f));
  }

  List<String> lines() {
    List<String> lines =
        new ArrayList<>(List.of("", findings.isEmpty() ? "No findings." : "Findings: " + counts()));
    Map<String, Integer> seen = new LinkedHashMap<>();
    Set<String> given = new HashSet<>();
    for (Finding finding : findings) {
      if (seen.merge(finding.name(), 1, Integer::sum) <= MOST_OF_A_NAME) {
        lines.addAll(linesOf(finding, given));
      }
    }
    seen.values().removeIf(times -> times <= MOST_OF_A_NAME);
    seen.forEach(
        (name, n) -> lines.add(Terminal.omitted((n - MOST_OF_A_NAME) + " more of " + name)));
    return lines;
  }

  private String counts() {
    StringJoiner counts = new StringJoiner(", ");
    for (Finding.Severity severity : Finding.Severity.values()) {
      long n = findings.stream().filter(finding -> finding.severity() == severity).count();
      if (n > 0) {
        counts.add(
            severity == Finding.Severity.INFO ? n + " info" : count(n, Words.name(severity)));
      }
    }
    return counts.toString();
  }

  /** Leaves out the commands that an earlier finding has given, and adds its own to them. */
  private List<String> linesOf(Finding finding, Set<String> given) {
    List<Object> subjects = finding.subjects();
    boolean sentences = List.of("case", "fault").contains(finding.noun());
    String names = sentences ? "" : ": " + some(subjects);
    String what =
        finding.noun().equals("cluster")
            ? subjects.get(0).toString()
            : count(subjects.size(), finding.noun()) + names;
    String title = "  " + Words.name(finding.severity()) + " " + finding.name() + ", " + what;
    List<String> lines = new ArrayList<>(terminal.wrap(title, "      "));
    if (sentences) {
      subjects.stream()
          .limit(MOST_SENTENCES)
          .forEach(sentence -> lines.addAll(terminal.wrap("      " + sentence, "        ")));
    }
    lines.addAll(terminal.wrap("      " + finding.why(), "      "));
    List<String> commands = commands(finding).stream().filter(given::add).toList();
    commands.stream().limit(MOST_COMMANDS).forEach(command -> lines.add("      $ " + command));
    if (commands.size() > MOST_COMMANDS) {
      lines.add("    " + Terminal.omitted(count(commands.size() - MOST_COMMANDS, "more command")));
    }
    return lines;
  }
}
