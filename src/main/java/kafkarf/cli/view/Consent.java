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
  /** With --yes. */
  GIVEN,
  /** A dry run shows the preview, and stops. */
  WITHHELD,
  /** For one step of a larger change that has had its own preview. */
  GIVEN_EARLIER;

  /**
   * Shows a preview, which is the result of a dry run and otherwise comes before the question. Says
   * whether to go ahead.
   *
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
      // The result of a dry run goes into tickets, which must not lack this.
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
