package kafkarf.format.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.SimilarNames;
import kafkarf.plan.TopicPattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a policy, which says what replication factor and min ISR each topic should have. A policy
 * is either a file of kafka-rf's own rules, or Strimzi's KafkaTopic resources in a file or a
 * folder.
 */
public final class PolicyReader {
  static final String KUSTOMIZE = "this is for kustomize, whose patches are not applied here.";
  static final String RUN_KUSTOMIZE =
      "Render it, and pass the result: kubectl kustomize FOLDER > topics.yaml";
  private static final String SAVE_RESOURCES =
      "Save the resources with: kubectl get kafkatopics -o yaml > topics.yaml";
  private static final int LONGEST_PATTERN = 100_000;
  private static final int MOST_TOPICS = 100_000;
  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?m)^[^#\\n]*?(?:\\{\\{|\\{%|\\$[{(\\w]|<%|#@ )");
  static final String EXAMPLE =
      "A policy looks like: {version: 1, rules: [{topics: ['.*'], replication-factor: 3, min-isr:"
          + " 2}]}";

  private PolicyReader() {}

  public static Policy read(Path path) {
    boolean folder = Files.isDirectory(path);
    // The source appears in the commands that kafka-rf suggests. A pipe cannot be read a second
    // time, so it gets a placeholder.
    String source =
        folder || Files.isRegularFile(path) ? path.toString() : "SAVE-THE-POLICY-TO-A-FILE";
    KafkaTopicResources resources = new KafkaTopicResources();
    for (Path file : folder ? filesIn(path) : List.of(path)) {
      String name = String.valueOf(file.getFileName());
      if (name.matches("(?i)kustomization(\\.ya?ml)?")) {
        throw new InputException(file + ": " + KUSTOMIZE, RUN_KUSTOMIZE);
      }
      if (folder && !name.matches("(?i).*\\.(ya?ml|json)")) {
        resources.skip(name);
        continue;
      }
      Input input = Input.readSmall(file);
      try {
        List<YamlNode> documents = YamlNode.documents(input);
        if (!folder && documents.isEmpty()) {
          throw input.error(1, "the policy is empty.", EXAMPLE);
        }
        if (!folder
            && documents.size() == 1
            && documents.get(0).items().stream().allMatch(PolicyReader::isOurs)) {
          return new Policy(source, rules(documents.get(0)), List.of());
        }
        documents.forEach(document -> add(document, resources));
      } catch (InputException e) {
        throw requireNonNullElse(otherForm(input), e);
      }
    }
    if (resources.rules().isEmpty()) {
      throw new InputException(
          path + " holds no rules and no KafkaTopic resource that counts.",
          String.join(" ", resources.doubts())
              + (resources.doubts().isEmpty() ? "" : " ")
              + EXAMPLE);
    }
    return new Policy(source, resources.rules(), resources.doubts());
  }

  private static boolean isOurs(YamlNode document) {
    return document.get("kind").isAbsent() && document.get("spec").isAbsent();
  }

  private static void add(YamlNode document, KafkaTopicResources resources) {
    if (!document.get("rules").isAbsent() && document.get("kind").isAbsent()) {
      throw document.error(
          "rules stand among other documents.",
          "Give one file that holds nothing but the rules, or only KafkaTopic resources.");
    }
    resources.add(document);
  }

  /**
   * Returns a more helpful error for a policy that could not be read, if the text is an unrendered
   * template, kubectl's table or describe output, or has a Markdown fence. Returns null otherwise.
   */
  private static @Nullable InputException otherForm(Input input) {
    for (Lines line = new Lines(input); line.next() && !line.tooLong(); ) {
      if (line.text().matches("(NAMESPACE +)?NAME +[A-Z ]+")) {
        return line.error(
            "this is kubectl's table, which leaves out min ISR and the topics' real names.",
            SAVE_RESOURCES);
      }
      if (line.text().startsWith("API Version:")) {
        return line.error(
            "this is what kubectl describe prints, which changes the names of settings.",
            SAVE_RESOURCES);
      }
      if (line.text().startsWith("```")) {
        return line.error(
            "this line is a Markdown fence, and no part of the policy.",
            "Keep only what is between the fences.");
      }
      if (PLACEHOLDER.matcher(line.text()).lookingAt()) {
        return line.error(
            "this is a template that has not been rendered.",
            "Render it, and pass the result. For a Helm chart: helm template CHART > topics.yaml");
      }
    }
    return null;
  }

  /**
   * Lists the files in a folder and its subfolders, sorted. Hidden files and folders are left out,
   * because a mounted ConfigMap has a second copy of each file in a hidden folder.
   */
  private static List<Path> filesIn(Path folder) {
    try (Stream<Path> all = Files.walk(folder.resolve("."), FileVisitOption.FOLLOW_LINKS)) {
      return all.map(Path::normalize)
          .filter(
              file ->
                  folder
                      .normalize()
                      .relativize(file)
                      .toString()
                      .matches("([^./][^/]*/)*[^./][^/]*"))
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    } catch (IOException e) {
      throw Input.unreadable(folder.toString(), e);
    } catch (UncheckedIOException e) {
      throw Input.unreadable(folder.toString(), requireNonNull(e.getCause()));
    }
  }

  private static List<Policy.Rule> rules(YamlNode policy) {
    List<String> keys = List.copyOf(policy.keys());
    if (!keys.contains("rules")
        && !keys.equals(List.of("version"))
        && SimilarNames.of("rules", keys).isEmpty()) {
      // Do not report its keys as unknown: they may be right for the tool that the file was written
      // for.
      throw policy.error(
          "this has no rules, and is no Strimzi resource. Other tools' files are not read.",
          EXAMPLE + " " + SAVE_RESOURCES);
    }
    policy.requireKeys(List.of("version", "rules"));
    YamlNode version = policy.get("version");
    if (version.isAbsent()) {
      throw version.error("the policy has no version.", "Start it with: version: 1");
    }
    if (!"1".equals(version.value())) {
      throw version.error(
          "this kafka-rf reads only version 1 of a policy.",
          "Write version: 1, or use a newer kafka-rf.");
    }
    if (policy.get("rules").items().isEmpty()) {
      throw policy.get("rules").error("the policy has no rules.", EXAMPLE);
    }
    if (policy.get("rules").items().stream()
            .mapToLong(rule -> rule.get("topics").items().size())
            .sum()
        > MOST_TOPICS) {
      throw policy
          .get("rules")
          .error(
              "the rules have more than 100,000 names and patterns, counting what aliases repeat.",
              "Use fewer, wider patterns.");
    }
    return policy.get("rules").items().stream().map(PolicyReader::rule).toList();
  }

  private static Policy.Rule rule(YamlNode rule) {
    rule.requireKeys(List.of("topics", "replication-factor", "min-isr", "ignore"));
    List<TopicPattern> topics =
        rule.get("topics").items().stream().map(PolicyReader::pattern).toList();
    if (topics.isEmpty()) {
      throw rule.get("topics")
          .error(
              "the rule names no topics.",
              "Give names or patterns, as in topics: [orders, 'logs-.*'].");
    }
    PlanRequest.Target target = target(rule.get("replication-factor"), rule.get("min-isr"));
    YamlNode ignore = rule.get("ignore");
    if (!ignore.isAbsent() && !ignore.text().matches("(?i)true|false")) {
      throw ignore.error(
          "ignore must be true or false.", "Write ignore: true, or leave the line out.");
    }
    boolean ignored = !ignore.isAbsent() && Boolean.parseBoolean(ignore.text());
    if (ignored != target.equals(PlanRequest.Target.SAME)) {
      throw rule.error(
          ignored
              ? "the rule both ignores its topics and gives them a target."
              : "the rule asks for nothing.",
          "Give either ignore: true, or one or both of replication-factor and min-isr.");
    }
    return new Policy.Rule(rule.line(), topics, ignored ? null : target);
  }

  private static TopicPattern pattern(YamlNode term) {
    String cure = "Write .* for any text, and put a comma between two, as in [orders, 'logs-.*'].";
    String problem =
        Words.quote(term.text()) + " is neither a topic nor a regular expression for one";
    if (term.text().length() > LONGEST_PATTERN
        || term.text()
            .replaceAll("\\{\\d*,\\d*}", "")
            .matches("(?s)!.*|.*(?:[\\s,;/\"'\\P{ASCII}]|\\$[(\\w]).*")) {
      throw term.error(problem + ".", cure);
    }
    try {
      return TopicPattern.of(term.text());
    } catch (PatternSyntaxException e) {
      throw term.error(problem + ": " + e.getDescription() + ".", cure);
    }
  }

  private static PlanRequest.Target target(YamlNode factor, YamlNode minIsr) {
    if (factor.count() > 0 && minIsr.count() > factor.count()) {
      throw minIsr.error(
          "%s is %s, which is above the replication factor of %s."
              .formatted(minIsr.key(), minIsr.count(), factor.count()),
          "Lower it, or raise "
              + factor.key()
              + ". With one to spare, as 2 of 3, a restart stops no writes.");
    }
    return new PlanRequest.Target(factor.count(), minIsr.count());
  }
}
