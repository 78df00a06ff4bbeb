package kafkarf.rollout.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.format.input.Input;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredRun;
import kafkarf.message.Words;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanGoalTest {
  /** A step is written as its command, with any topics after a colon. */
  private static PlanGoal.Step step(String word) {
    String[] parts = word.split(":", -1);
    Set<String> topics = parts.length == 1 ? Set.of() : Set.of(parts[1].split("", 0));
    boolean back = parts[0].equals("rollback");
    return switch (parts[0]) {
      case "execute", "rollback" ->
          topics.isEmpty()
              ? new PlanGoal.Started(back, true)
              : new PlanGoal.StartedPart(back, topics, Set.of("a", "b", "c"));
      case "idle-execute" -> new PlanGoal.Started(false, false);
      case "reached" -> new PlanGoal.Reached(topics);
      case "cancel" -> new PlanGoal.Cancelled();
      case "redone" -> new PlanGoal.RedoneElsewhere();
      default -> throw new IllegalArgumentException(word);
    };
  }

  private static String spelled(Set<String> topics) {
    return topics.isEmpty() ? null : String.join("", new TreeSet<>(topics));
  }

  private static String spelled(PlanGoal.Aim aim) {
    if (aim == null) {
      return null;
    }
    String topics = aim.topics().isEmpty() ? "" : ":" + spelled(aim.topics());
    return (aim.back() ? "rollback" : "execute") + topics + " " + Words.name(aim.ending());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      useHeadersInDisplayName = true,
      textBlock =
          """
          steps                                  | whole               | part                 | undone | unreached
          execute                                | execute open        |                      |        | true
          execute reached                        | execute reached     |                      |        | false
          execute cancel                         | execute cancelled   |                      |        | true
          cancel                                 | execute cancelled   |                      |        | true
          execute cancel execute                 | execute open        |                      |        | true
          execute reached cancel                 | execute reached     |                      |        | false
          execute reached idle-execute           | execute reached     |                      |        | false
          execute reached execute                | execute open        |                      |        | true
          execute reached rollback               | rollback open       |                      |        | true
          execute rollback cancel                | rollback cancelled  |                      |        | true
          rollback reached cancel                | rollback reached    |                      |        | false
          rollback reached idle-execute          | execute open        |                      |        | true
          rollback reached redone                | execute not-started |                      |        | false
          execute:a                              | execute open        | execute:a open       |        | true
          execute:a reached:a                    | execute open        |                      |        | true
          execute rollback:a reached:a           | execute open        |                      | a      | true
          execute rollback:a execute             | execute open        |                      | a      | true
          execute reached rollback:a             | execute reached     | rollback:a open      | a      | true
          execute reached rollback:a reached:a   | execute reached     |                      | a      | false
          execute reached rollback:a cancel      | execute reached     | rollback:a cancelled | a      | true
          execute reached rollback:a idle-execute | execute reached    | rollback:a open      | a      | true
          execute reached rollback:a execute:a   | execute reached     | execute:a open       |        | true
          execute reached rollback:a execute:b   | execute open        | execute:b open       | a      | true
          execute reached rollback:a rollback:b  | execute reached     | rollback:ab open     | ab     | true
          execute reached rollback:ab reached:b  | execute reached     | rollback:a open      | ab     | true
          rollback rollback:a                    | rollback open       | rollback:a open      | a      | true
          rollback reached execute:a             | execute reached     | execute:a open       | bc     | true
          rollback reached execute:a reached:a   | execute reached     |                      | bc     | false
          """)
  void theGoalAfterSomeSteps(
      String steps, String whole, String part, String undone, boolean unreached) {
    PlanGoal goal = PlanGoal.NOT_STARTED;
    for (String word : steps.split(" ", -1)) {
      goal = goal.after(step(word));
    }

    assertThat(spelled(goal.whole())).isEqualTo(whole);
    assertThat(spelled(goal.part())).isEqualTo(part);
    assertThat(spelled(goal.undone())).isEqualTo(undone);
    assertThat(goal.isUnreached()).isEqualTo(unreached);

    RunRecord record = new RunRecord(goal, Limits.DEFAULT, "c", Map.of(), Map.of(), Set.of());
    String stored = StoredFormat.RUN.write(StoredRun.of(record, 1, "plan"));
    assertThat(StoredFormat.RUN.read(Input.of("run.json", stored.getBytes(UTF_8))).record())
        .isEqualTo(record);
  }
}
