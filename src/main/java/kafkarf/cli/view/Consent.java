package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.rollout.state.StopReason;
import org.jspecify.annotations.Nullable;

/** How the operator agrees to a change. */
public enum Consent {
  ASKED,
  /** The operator has agreed in advance, with {@code --yes}. */
  GIVEN,
  /** The command is a dry run: it shows the preview, and stops. */
  WITHHELD,
  /**
   * The operator has agreed to a larger change, of which this is one step, so no preview is shown.
   */
  GIVEN_EARLIER;

  /**
   * Shows a preview, asks the operator if necessary, and returns whether to go ahead. In a dry run
   * the preview is the command's result, and so goes to stdout.
   *
   * @param needed false if the command changes nothing, so that there is no need to ask
   * @param foreseen why the change would not finish, if that is known
   */
  boolean obtain(
      Terminal terminal,
      boolean json,
      RunPreview.Shown shown,
      boolean needed,
      @Nullable StopReason foreseen) {
    if (this == GIVEN_EARLIER) {
      return true;
    }
    boolean isResult = this == WITHHELD && !json;
    Consumer<List<String>> print =
        lines -> {
          if (isResult) {
            terminal.toStdout(lines);
          } else if (!json || terminal.canAsk()) {
            terminal.toStderr(lines);
          }
        };
    // What bears on safety comes last, where it is on the screen beside the question.
    print.accept(shown.lines());
    Map<Boolean, List<Notice>> grave =
        shown.warnings().stream()
            .collect(Collectors.partitioningBy(warning -> warning.weight() == Notice.Weight.GRAVE));
    requireNonNull(grave.get(false)).forEach(terminal::warnBriefly);
    print.accept(shown.safety());
    for (Notice warning : requireNonNull(grave.get(true))) {
      // A dry run's stdout is pasted into tickets, which must show that safety gets weaker.
      if (isResult && warning.is(Problem.WEAKER)) {
        terminal.toStdout(terminal.wrap(warning.text(), ""));
      } else {
        terminal.warn(warning);
      }
    }
    if (json) {
      terminal.event("preview", terminal.withWarnings(shown.json()));
    }
    if (isResult) {
      terminal.toStdout(
          "Dry run: nothing was changed."
              + (foreseen == null ? "" : " As things are, it would not finish: " + foreseen + "."));
    }
    if (this != ASKED || !needed) {
      return this != WITHHELD;
    }
    if (!terminal.canAsk()) {
      throw new InputException(
          "there is no terminal to ask on.",
          "Pass --yes to go ahead, or --dry-run only to check. Nothing was changed.");
    }
    boolean agreed = terminal.ask("Go ahead? [y/N] ").matches("(?i)y|yes");
    if (!agreed) {
      terminal.toStderr("Nothing was changed.");
    }
    return agreed;
  }
}
