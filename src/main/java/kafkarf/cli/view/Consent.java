package kafkarf.cli.view;

import kafkarf.message.InputException;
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
    if (json) {
      terminal.event("preview", shown.json());
    }
    if (isResult) {
      terminal.result(shown.lines());
    } else if (!json || terminal.canAsk()) {
      terminal.note(shown.lines());
    }
    terminal.warn(shown.warnings());
    if (isResult) {
      terminal.result(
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
      terminal.note("Nothing was changed.");
    }
    return agreed;
  }
}
