package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafkarf.cli.command.Exit;
import kafkarf.cli.view.Terminal;
import kafkarf.format.input.Input;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredSnapshot;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Keeps the manual true. */
class ManualTest {
  private static final String REFERENCE =
      TestFiles.read(Path.of("docs/reference.md")) + TestFiles.read(Path.of("docs/formats.md"));
  private static final Map<String, CommandLine> COMMANDS =
      Main.commandLine(
              new Terminal(
                  InputStream.nullInputStream(),
                  new PrintWriter(Writer.nullWriter()),
                  new PrintWriter(Writer.nullWriter()),
                  false,
                  0,
                  false))
          .getSubcommands();
  private static final String SAMPLE = " --describe samples/describe.txt --racks samples/racks.csv";

  static String commandTable() {
    return COMMANDS.entrySet().stream()
        .map(
            each ->
                "| `"
                    + each.getKey()
                    + each.getValue().getCommandSpec().positionalParameters().stream()
                        .map(
                            parameter ->
                                (parameter.arity().min() == 0 ? " [%s]" : " %s")
                                    .formatted(parameter.paramLabel()))
                        .collect(joining())
                    + "` | "
                    + each.getValue().getCommandSpec().usageMessage().header()[0]
                    + " |\n")
        .collect(joining("", "| command | job |\n|---|---|\n", ""));
  }

  static String optionTable() {
    Map<List<String>, List<String>> rows = new LinkedHashMap<>();
    COMMANDS.forEach(
        (name, command) ->
            command.getCommandSpec().options().stream()
                .forEach(
                    option ->
                        rows.computeIfAbsent(
                                List.of(
                                    String.join("`, `", option.names())
                                        + (option.arity().max() == 0
                                            ? ""
                                            : " " + option.paramLabel().replace("|", "\\|")),
                                    option.description()[0].replace("__", "`__`")),
                                key -> new ArrayList<>())
                            .add(name)));
    return rows.entrySet().stream()
        .sorted(Comparator.comparing(row -> row.getKey().get(0).replaceFirst(".*`", "")))
        .map(
            row ->
                "| `"
                    + row.getKey().get(0)
                    + "` | "
                    + (row.getValue().size() == COMMANDS.size()
                        ? "all"
                        : String.join(", ", row.getValue()))
                    + " | "
                    + row.getKey().get(1)
                    + " |\n")
        .collect(joining("", "| option | commands | meaning |\n|---|---|---|\n", ""));
  }

  @Test
  void theReferenceListsEveryCommandOptionAndExitCode() {
    assertThat(REFERENCE).contains("\n\n" + commandTable() + "\n", "\n\n" + optionTable() + "\n");
    assertThat(REFERENCE)
        .contains(
            "| " + Exit.DONE + " | done",
            "| " + Exit.FAILED + " | failed",
            "| " + Exit.BAD_INPUT + " | bad usage",
            "| " + Exit.REFUSED + " | refused",
            "| " + Exit.NOT_FINISHED + " | not finished");
    assertThat(Event.Kind.values())
        .allMatch(kind -> REFERENCE.contains("`" + Words.name(kind) + "`"));
  }

  @Test
  void theReferenceNamesEveryFieldAndFile(@TempDir Path folder) {
    Path v1 = Path.of("src/test/resources/formats/v1");
    Path plan = folder.resolve("plan");
    List<String> documents =
        List.of(
            Tool.run(
                    "plan --all-topics --replication-factor 3 --format json --balance bytes"
                        + " --log-dirs samples/log-dirs.txt --out %s"
                        + SAMPLE,
                    plan)
                .expect(0)
                .out(),
            TestFiles.read(plan.resolve("plan.json")),
            Tool.run(
                    "report %s --format json",
                    TestFiles.copy(v1.resolve("journalled"), folder.resolve("run")))
                .expect(0)
                .out(),
            Tool.run("audit --format json --after %s --lose-racks a" + SAMPLE, plan).out(),
            Tool.run("check samples/hand-written.json --format json" + SAMPLE).expect(1).out(),
            TestFiles.read(v1.resolveSibling("v2/run.json")),
            TestFiles.read(v1.resolveSibling("v2/plan/plan.json")),
            TestFiles.read(v1.resolve("state/loans.json")),
            StoredFormat.SNAPSHOT.write(
                StoredSnapshot.of(
                    StoredFormat.SNAPSHOT.read(Input.read(v1.resolve("snapshot.json"))))));
    Set<String> fields = new TreeSet<>();
    documents.forEach(document -> collectFields(CommandResult.parse(document), fields));
    assertThat(fields)
        .hasSizeGreaterThan(80)
        .allMatch(field -> REFERENCE.contains("`" + field + "`"));
    assertThat(TestFiles.contents(v1.resolve("plan")).keySet())
        .allMatch(name -> REFERENCE.contains("`" + name.replaceAll("\\d{3}", "NNN") + "`"));
  }

  private static void collectFields(JsonNode node, Set<String> fields) {
    node.properties().forEach(field -> fields.add(field.getKey()));
    // These are keyed by data.
    List<JsonNode> maps =
        Stream.of("options", "files", "takeover", "new_leaders", "moving", "min_isr_targets")
            .map(node::get)
            .toList();
    node.valueStream()
        .filter(child -> !maps.contains(child))
        .forEach(child -> collectFields(child, fields));
  }

  @Test
  void everyGuardAndFindingIsDocumented() {
    String manual = String.join("", TestFiles.contents(Path.of("docs")).values());
    assertThat(Guard.values())
        .allMatch(
            guard ->
                Pattern.compile(
                        "\\| `"
                            + Words.name(guard)
                            + "` \\|.*\\| "
                            + (guard.liftable() ? "yes" : "no")
                            + " \\|")
                    .matcher(manual)
                    .find());
    assertThat(Problem.values())
        .filteredOn(problem -> !manual.contains("`" + problem.id() + "`"))
        .isEmpty();
  }

  @Test
  void everyExampleInTheHelpAndTheManualParses() {
    List<String> examples = new ArrayList<>();
    COMMANDS.forEach(
        (name, command) -> {
          assertThat(Tool.run(name + " --help").expect(0).out())
              .containsSubsequence("Examples:", "Usage:", "Most used:");
          assertThat(command.getCommandSpec().usageMessage().footer())
              .as(name)
              .hasSizeBetween(2, 3);
          examples.addAll(List.of(command.getCommandSpec().usageMessage().footer()));
        });
    TestFiles.contents(Path.of("docs"))
        .values()
        .forEach(
            page ->
                examples.addAll(
                    page.replaceAll("\\\\\n", "")
                        .lines()
                        .filter(line -> line.startsWith("    kafka-rf "))
                        .toList()));
    assertThat(examples).hasSizeGreaterThan(25);
    for (String example : examples) {
      // A time of day is refused for the half of the day after it.
      String[] words = Tool.words(example.replaceAll("(?<=--finish-by )\\d\\d:\\d\\d", "3h"));
      assertThat(
              COMMANDS
                  .get(words[1])
                  .getParent()
                  .parseArgs(Arrays.copyOfRange(words, 1, words.length))
                  .errors())
          .as(example)
          .isEmpty();
    }
  }

  @Test
  void helpListsEveryOptionOnceWithAFewFirst() {
    COMMANDS.forEach(
        (name, command) -> {
          Map<String, List<String>> groups = new LinkedHashMap<>();
          for (String part : Tool.run(name + " --help").out().split("\n\n", -1)) {
            groups.put(
                part.lines().findFirst().orElseThrow(),
                Pattern.compile("(?m)^  (?:-h,|   ) (?:--rf, )?(--[a-z\\[\\]-]+)")
                    .matcher(part)
                    .results()
                    .map(found -> found.group(1).replace("[no-]", ""))
                    .toList());
          }
          groups.values().removeIf(List::isEmpty);
          assertThat(groups.keySet()).as(name).startsWith("Most used:");
          assertThat(groups.get("Most used:"))
              .as(name)
              .hasSizeLessThanOrEqualTo(8)
              .contains("--bootstrap-server");
          assertThat(groups.get("Output and scripts:"))
              .as("options of %s that are in no group", name)
              .isSubsetOf(
                  "--format", "--verbose", "--help", "--metrics-file", "--detailed-exit-codes");
          assertThat(groups.values().stream().flatMap(List::stream))
              .as(name)
              .containsExactlyInAnyOrderElementsOf(
                  command.getCommandSpec().options().stream()
                      .map(OptionSpec::longestName)
                      .toList());
        });
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() {
    Map<Path, String> pages = new LinkedHashMap<>();
    TestFiles.contents(Path.of("docs"))
        .forEach((name, text) -> pages.put(Path.of("docs", name), text));
    pages.keySet().removeIf(page -> !page.toString().endsWith(".md"));
    Stream.of("README.md", "CHANGELOG.md", "samples/README.md")
        .map(Path::of)
        .forEach(page -> pages.put(page, TestFiles.read(page)));
    pages.forEach(
        (page, text) ->
            Pattern.compile("]\\(([^)#]*)#?([^)]*)\\)")
                .matcher(text)
                .results()
                .forEach(
                    link -> {
                      Path target =
                          link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                      assertThat(target).as("in %s", page).exists();
                      if (!link.group(2).isEmpty()) {
                        assertThat(
                                TestFiles.read(target)
                                    .lines()
                                    .filter(line -> line.startsWith("#"))
                                    .map(
                                        line ->
                                            line.toLowerCase(Locale.ROOT)
                                                .replaceAll("^#+ |[^\\w -]", "")
                                                .replace(' ', '-')))
                            .as("%s in %s", link.group(), page)
                            .contains(link.group(2));
                      }
                    }));
    assertThat(
            Pattern.compile("docs/[a-z-]+\\.md")
                .matcher(String.join("", TestFiles.contents(Path.of("src/main")).values()))
                .results())
        .isNotEmpty()
        .allMatch(named -> pages.containsKey(Path.of(named.group())));
  }

  @Test
  void theManualShowsWhatTheReadmesCommandPrints(@TempDir Path folder) {
    JsonNode plan =
        Tool.run(
                "plan --all-topics --replication-factor 3 --format json --out %s" + SAMPLE,
                folder.resolve("a"))
            .json();
    String printed =
        Tool.run("plan --all-topics --replication-factor 3 --out %s" + SAMPLE, folder.resolve("b"))
            .expect(0)
            .out();
    assertThat(TestFiles.read(Path.of("README.md")))
        .contains("scripts/kafka-rf plan" + SAMPLE + " --all-topics --replication-factor 3");
    assertThat(TestFiles.read(Path.of("docs/runbook-files.md")))
        .contains(
            printed.replace(
                folder.resolve("b").toString(),
                "plans/rf3-" + plan.get("id").asText().substring(0, 8)));
  }

  @Test
  void everyReasonIsListedByItsName() {
    String formats = TestFiles.read(Path.of("docs/formats.md"));
    for (Enum<?>[] names :
        List.<Enum<?>[]>of(
            StopReason.Name.values(), WaitReason.Name.values(), Stall.Cause.values())) {
      assertThat(names).allMatch(name -> formats.contains("`" + Words.name(name) + "`"));
    }
  }
}
