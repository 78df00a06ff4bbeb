package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import kafkarf.audit.Finding;
import kafkarf.format.Json;
import kafkarf.model.Words;

/** Shows findings, each with the commands that mend it. */
record FindingsView(
    Terminal terminal, List<Finding> findings, Function<Finding.Remedy, List<String>> spell) {
  private static final int MOST_COMMANDS = 2;
  private static final int MOST_OF_A_NAME = 3;
  private static final int MOST_SENTENCES = 5;

  private List<String> commands(Finding finding) {
    return finding.remedies().stream().flatMap(remedy -> spell.apply(remedy).stream()).toList();
  }

  Iterable<Object> json() {
    return Json.each(
        findings,
        f ->
            Json.object(
                "name",
                f.name(),
                "severity",
                f.severity(),
                "subject_type",
                f.noun(),
                "subjects",
                f.subjects(),
                "why",
                f.why(),
                "commands",
                commands(f)));
  }

  List<String> lines() {
    List<String> lines =
        new ArrayList<>(List.of("", findings.isEmpty() ? "No findings." : "Findings: " + tally()));
    Map<String, Integer> seen = new LinkedHashMap<>();
    for (Finding finding : findings) {
      if (seen.merge(finding.name(), 1, Integer::sum) <= MOST_OF_A_NAME) {
        lines.addAll(linesOf(finding));
      }
    }
    seen.forEach(
        (name, times) -> {
          if (times > MOST_OF_A_NAME) {
            lines.add(Terminal.omitted((times - MOST_OF_A_NAME) + " more of " + name));
          }
        });
    return lines;
  }

  private String tally() {
    return findings.stream()
        .collect(Collectors.groupingBy(Finding::severity, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(
            each ->
                each.getKey() == Finding.Severity.INFO
                    ? each.getValue() + " info"
                    : count(each.getValue(), Words.name(each.getKey())))
        .collect(joining(", "));
  }

  private List<String> linesOf(Finding finding) {
    List<String> subjects = finding.subjects();
    boolean sentences = List.of("case", "fault").contains(finding.noun());
    String what =
        finding.noun().equals("cluster")
            ? subjects.get(0)
            : count(subjects.size(), finding.noun()) + (sentences ? "" : ": " + some(subjects));
    List<String> lines =
        new ArrayList<>(
            terminal.wrap(
                "  " + Words.name(finding.severity()) + " " + finding.name() + ", " + what,
                "      "));
    if (sentences) {
      subjects.stream()
          .limit(MOST_SENTENCES)
          .forEach(sentence -> lines.addAll(terminal.wrap("      " + sentence, "        ")));
    }
    lines.addAll(terminal.wrap("      " + finding.why(), "      "));
    List<String> commands = commands(finding);
    commands.stream().limit(MOST_COMMANDS).forEach(command -> lines.add("      $ " + command));
    if (commands.size() > MOST_COMMANDS) {
      lines.add("    " + Terminal.omitted(count(commands.size() - MOST_COMMANDS, "more command")));
    }
    return lines;
  }
}
