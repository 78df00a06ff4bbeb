package kafkarf.format.stored;

import java.util.List;
import kafkarf.format.OwnFiles;
import org.jspecify.annotations.Nullable;

/**
 * What a command in the journal was asked to do, as worked out from its recorded command line. No
 * other class interprets those command lines.
 *
 * @param stockStep null unless the command is stock-tools.sh, the script that runs a plan with
 *     Kafka's own tools
 * @param isForSomeTopics whether --topic limited the run to part of the plan
 * @param holdsMinIsr whether --hold-min-isr was given
 */
public record Invocation(
    Kind kind, @Nullable StockStep stockStep, boolean isForSomeTopics, boolean holdsMinIsr) {
  /**
   * What a command does to the plan: carries it out, rolls it back, cancels its moves, or none of
   * these.
   */
  public enum Kind {
    FORWARD,
    BACK,
    CANCEL,
    /** The command moves no partitions, as with adjust or cleanup. */
    OTHER
  }

  /** What a step of the stock-tools.sh script proves about the plan if it exits 0. */
  public enum StockStep {
    /** The moves of one stage have completed. */
    STAGE_DONE,
    /** The whole plan has been carried out, or rolled back. */
    PLAN_DONE,
    OTHER
  }

  public static Invocation of(String command, List<String> arguments) {
    if (command.equals(OwnFiles.STOCK_SCRIPT)) {
      return ofStockScript(arguments);
    }
    Kind kind =
        switch (command) {
          case "apply", "execute" -> Kind.FORWARD;
          case "rollback" -> Kind.BACK;
          case "cancel" -> Kind.CANCEL;
          default -> Kind.OTHER;
        };
    // For apply, --topic selects what to plan, and the run then covers the whole plan.
    boolean someTopics = !command.equals("apply") && has(arguments, "--topic");
    return new Invocation(kind, null, someTopics, has(arguments, "--hold-min-isr"));
  }

  /** Interprets a call of stock-tools.sh, whose arguments are: [rollback] STEP [N]. */
  private static Invocation ofStockScript(List<String> arguments) {
    boolean back = !arguments.isEmpty() && "rollback".equals(arguments.get(0));
    String step = arguments.stream().skip(back ? 1 : 0).map(String::valueOf).findFirst().orElse("");
    StockStep shows =
        switch (step) {
          case "finish", "wait" -> StockStep.STAGE_DONE;
          case "verify" -> StockStep.PLAN_DONE;
          default -> StockStep.OTHER;
        };
    Kind way = back ? Kind.BACK : Kind.FORWARD;
    return new Invocation(step.equals("cancel") ? Kind.CANCEL : way, shows, false, false);
  }

  private static boolean has(List<String> arguments, String flag) {
    return arguments.stream()
        .map(String::valueOf)
        .anyMatch(word -> word.equals(flag) || word.startsWith(flag + "="));
  }

  public boolean movesPartitions() {
    return kind == Kind.FORWARD || kind == Kind.BACK;
  }

  public boolean goesBack() {
    return kind == Kind.BACK;
  }
}
