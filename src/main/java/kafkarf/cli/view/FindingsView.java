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
import kafkarf.audit.Folding;
import kafkarf.cli.advice.CommandText;
import kafkarf.message.Words;

/** Shows the findings of audit or check. */
record FindingsView(Terminal terminal, List<Finding> findings) {
  private static final int MOST_COMMANDS = 2;
  private static final int MOST_OF_A_NAME = 3;
  private static final int MOST_SENTENCES = 5;

  record AsJson(
      String name,
      Finding.Severity severity,
      Finding.SubjectType subjectType,
      List<String> subjects,
      String why,
      List<String> commands) {}

  List<AsJson> json(Function<Finding, List<CommandText>> commands) {
    return findings.stream()
        .map(
            f ->
                new AsJson(
                    f.name(),
                    f.severity(),
                    f.subjectType(),
                    Words.all(f.subjects()),
                    f.notice().text(),
                    Words.all(commands.apply(f))))
        .toList();
  }

  List<String> lines(Function<Finding, List<CommandText>> commands) {
    List<Folding> shown = Folding.of(findings);
    List<String> lines =
        new ArrayList<>(
            List.of("", shown.isEmpty() ? "No findings." : "Findings: " + counts(shown)));
    Map<String, Integer> seen = new LinkedHashMap<>();
    Set<CommandText> given = new HashSet<>();
    for (Folding each : shown) {
      if (seen.merge(each.finding().name(), 1, Integer::sum) <= MOST_OF_A_NAME) {
        lines.addAll(linesOf(each));
        lines.addAll(
            commandLines(commands.apply(each.finding()).stream().filter(given::add).toList()));
      }
    }
    seen.values().removeIf(times -> times <= MOST_OF_A_NAME);
    seen.forEach(
        (name, n) -> lines.add(Terminal.omitted((n - MOST_OF_A_NAME) + " more of " + name)));
    return lines;
  }

  private static String counts(List<Folding> shown) {
    StringJoiner counts = new StringJoiner(", ");
    for (Finding.Severity severity : Finding.Severity.values()) {
      long n = shown.stream().filter(each -> each.finding().severity() == severity).count();
      if (n > 0) {
        counts.add(
            severity == Finding.Severity.INFO ? n + " info" : count(n, Words.name(severity)));
      }
    }
    return counts.toString();
  }

  private List<String> linesOf(Folding shown) {
    Finding finding = shown.finding();
    List<Object> subjects = finding.subjects();
    String counted = count(subjects.size(), Words.name(finding.subjectType()));
    String title = "  " + Words.name(finding.severity()) + " " + finding.name() + ", ";
    List<String> lines = new ArrayList<>();
    switch (finding.subjectType()) {
      case CLUSTER -> lines.addAll(terminal.wrap(title + subjects.get(0), "      "));
      case PARTITION, TOPIC, BROKER ->
          lines.addAll(terminal.wrap(title + counted + ": " + some(subjects), "      "));
      case CASE, FAULT -> {
        lines.add(title + counted);
        subjects.stream()
            .limit(MOST_SENTENCES)
            .forEach(sentence -> lines.addAll(terminal.wrap("      " + sentence, "        ")));
      }
    }
    String follows =
        shown.consequences().isEmpty()
            ? null
            : "This also causes " + String.join(" and ", shown.consequences()) + ".";
    lines.addAll(terminal.wrap("      " + Words.and(finding.notice().text(), follows), "      "));
    return lines;
  }

  private static List<String> commandLines(List<CommandText> commands) {
    List<String> lines = new ArrayList<>();
    commands.stream().limit(MOST_COMMANDS).forEach(command -> lines.add("      $ " + command));
    if (commands.size() > MOST_COMMANDS) {
      lines.add("    " + Terminal.omitted(count(commands.size() - MOST_COMMANDS, "more command")));
    }
    return lines;
  }
}
