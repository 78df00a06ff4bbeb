package kafkarf.cli.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import kafkarf.cli.Main;
import kafkarf.cli.view.Terminal;
import kafkarf.lab.CommandResult;
import kafkarf.model.PartitionId;
import kafkarf.model.RackRules;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Stall;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** The real-broker tests run advised commands. These check that awkward names come through them. */
class AdviceTest {
  private static final ConnectionFlags CONNECTION =
      new ConnectionFlags("[::1]:9092", List.of("--bootstrap-server", "[::1]:9092"), List.of());

  private static CommandLine.ParseResult parse(CommandText command) {
    List<String> words = command.words();
    return Main.commandLine(Terminal.ofProcess())
        .parseArgs(words.subList(1, words.size()).toArray(String[]::new))
        .subcommand();
  }

  @ParameterizedTest
  @ValueSource(strings = {"plans/rf3", "-x", "it's $HOME; `a` b", "--a=b c"})
  void theShellAndTheParserGiveBackWhatWasAdvised(String plan) {
    Advice advice = new Advice(plan, CONNECTION, Direction.Goal.EXECUTE, Set.of(Guard.DISK), null);
    for (Direction.Goal goal : Direction.Goal.values()) {
      CommandText command = advice.run(goal);
      assertThat(
              CommandResult.of(new ProcessBuilder("sh", "-c", "printf '%s\\n' " + command))
                  .out()
                  .lines())
          .isEqualTo(command.words());
      CommandLine.ParseResult parsed = parse(command);
      assertThat(parsed.matchedPositionalValue(0, Path.of("")).normalize())
          .isEqualTo(Path.of(plan));
      assertThat(parsed.hasMatchedOption("--allow")).isEqualTo(goal == Direction.Goal.EXECUTE);
    }
  }

  @Test
  void aTopicThatLooksLikeAFlagStaysATopic() {
    Advice advice = new Advice("plan", CONNECTION, Direction.Goal.EXECUTE, Set.of(), null);
    CommandText command =
        advice.planFor(
            new PlanRequest(
                new Selection(false, List.of("-t", "u"), List.of(), List.of(), false, 0),
                new PlanRequest.Target(2),
                null,
                false,
                PlacementRules.DEFAULT,
                RackRules.NONE,
                Staging.DEFAULT,
                Set.of(),
                null));
    assertThat(parse(command).matchedOptionValue("--topic", List.<String>of()))
        .containsExactly("-t", "u");
  }

  @ParameterizedTest
  @EnumSource(
      value = Stall.Cause.class,
      names = "OUTGROWS_THEIR_RATE",
      mode = EnumSource.Mode.EXCLUDE)
  void everyCureForAStallEndsInACommand(Stall.Cause cause) {
    Advice advice = new Advice("p", CONNECTION, Direction.Goal.EXECUTE, Set.of(), null);
    String cure =
        advice.cure(
            Stall.needing(
                new PartitionId("t", 0), cause, SettingKey.of(Setting.LEADER_RATE, 7), 4_000_000),
            advice.run(Direction.Goal.EXECUTE),
            false);
    assertThat(cure)
        .matches(".*: kafka-rf (execute|cancel) p --bootstrap-server \\S+( --throttle 4MB)?")
        .doesNotContain("broker ;", "broker ,", "broker .", "  ");
  }
}
