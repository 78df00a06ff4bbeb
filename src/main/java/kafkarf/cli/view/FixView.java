package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import kafkarf.audit.Fix;
import kafkarf.cli.advice.Remedies;
import kafkarf.format.FiguresJson;
import kafkarf.format.NoticesJson;
import kafkarf.message.Notice;
import kafkarf.message.Words;
import kafkarf.model.Survival;
import org.jspecify.annotations.Nullable;

/**
 * Shows the closing advice of an audit: the command, or the few commands, that mend its findings,
 * with their cost and what they leave out.
 */
record FixView(Terminal terminal, Fix fix, Remedies remedies, boolean racksKnown) {
  record DetailsJson(
      List<String> commands,
      List<String> mends,
      long replicasToCopy,
      @Nullable Long bytesToCopy,
      FiguresJson.@Nullable Survives survivesAfter,
      List<NoticesJson.NoticeJson> caveats,
      List<LeftOutJson> leftOut) {}

  record LeftOutJson(
      Set<String> topics, Set<String> findings, @JsonUnwrapped NoticesJson.NoticeJson why) {}

  private List<String> commands() {
    return Words.all(fix.steps().stream().map(remedies::of).toList());
  }

  /** All the mending commands joined into one line for a shell; null if no plan mends anything. */
  @Nullable String command() {
    return fix.steps().isEmpty() ? null : String.join(" && ", commands());
  }

  DetailsJson details() {
    return new DetailsJson(
        commands(),
        fix.mends(),
        fix.copies(),
        fix.bytes(),
        FiguresJson.Survives.of(fix.survives(), racksKnown),
        fix.caveats().stream().map(NoticesJson.NoticeJson::of).toList(),
        fix.leftOut().stream()
            .map(
                left ->
                    new LeftOutJson(
                        left.topics(), left.findings(), NoticesJson.NoticeJson.of(left.why())))
            .toList());
  }

  /**
   * The closing advice as lines of text. {@code afterAPlan} says that the audit was of the cluster
   * as a plan would leave it.
   */
  List<String> lines(boolean afterAPlan) {
    if (fix.steps().isEmpty() && fix.leftOut().isEmpty()) {
      return List.of();
    }
    List<String> lines = new ArrayList<>(List.of(""));
    lines.addAll(
        terminal.wrap(
            Words.capitalized((afterAPlan ? "once the plan has run, " : "") + headline()), "  "));
    List<String> sentences = new ArrayList<>();
    if (!fix.steps().isEmpty()) {
      sentences.add(cost() + " " + survival());
    }
    sentences.addAll(Notice.texts(fix.caveats()));
    for (Fix.LeftOut left : fix.leftOut()) {
      sentences.add(
          "Left out: %s (%s). %s"
              .formatted(
                  Words.some(left.topics()),
                  String.join(", ", left.findings()),
                  left.why().text()));
    }
    if (fix.steps().size() > 1 && !remedies.live()) {
      sentences.add("Execute each plan, and save the input again, before you make the next.");
    }
    sentences.forEach(sentence -> lines.addAll(terminal.wrap("  " + sentence, "    ")));
    commands().forEach(command -> lines.add("  $ " + command));
    return lines;
  }

  private String headline() {
    String mends = String.join(", ", fix.mends());
    return switch (fix.steps().size()) {
      case 0 -> "no command mends these findings as things are.";
      case 1 -> "one command mends " + mends + ".";
      default ->
          "the topics need different changes, so %s commands mend %s."
              .formatted(fix.steps().size(), mends);
    };
  }

  private String cost() {
    Long bytes = fix.bytes();
    if (fix.copies() == 0) {
      return "That copies nothing.";
    }
    return "That copies %s%s."
        .formatted(
            Words.count(fix.copies(), "replica"),
            bytes == null ? "" : " (" + Words.bytes(bytes) + ")");
  }

  private String survival() {
    Survival after =
        fix.steps().stream()
            .map(step -> requireNonNull(step.figures().after()))
            .reduce(Survival::worst)
            .orElseThrow();
    return "In each partition that it changes, reads then survive %s, and acks=all writes %s."
        .formatted(losses(after, false), losses(after, true));
  }

  private String losses(Survival after, boolean acksAll) {
    if (after.losses(Survival.BROKERS, acksAll) == Survival.UNKNOWN) {
      return "an unknown number of losses";
    }
    List<String> survived =
        IntStream.range(0, racksKnown ? after.kinds() : 1)
            .filter(kind -> after.losses(kind, acksAll) > 0)
            .mapToObj(kind -> Words.count(after.losses(kind, acksAll), after.nameOf(kind)))
            .toList();
    return survived.isEmpty()
        ? "no loss for certain"
        : "the loss of " + String.join(" or ", survived);
  }
}
