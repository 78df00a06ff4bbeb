package kafkarf.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kafkarf.plan.TopicPattern;
import picocli.CommandLine.Option;

/** The {@code --topic} option that limits an execute or a rollback to some of a plan's topics. */
public final class PartOptions {
  @Option(
      names = "--topic",
      paramLabel = "T",
      description =
          "Only this topic of the plan: a name or a pattern. One that is rolled back so stays"
              + " rolled back until execute names it. Repeats, or takes commas.")
  private List<String> topics = new ArrayList<>();

  public Set<String> topics() {
    return TopicPattern.terms(topics);
  }
}
