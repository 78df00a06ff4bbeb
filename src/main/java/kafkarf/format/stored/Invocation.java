package kafkarf.format.stored;

import java.util.List;
import kafkarf.format.OwnFiles;
import org.jspecify.annotations.Nullable;

/**
 * What a command in the journal was asked to do. The journal has its command line, and this is the
 * one place that reads meaning into those words.
 *
 * @param stockStep null unless the command is stock-tools.sh
 */
public record Invocation(
    Kind kind, @Nullable StockStep stockStep, boolean isForSomeTopics, boolean holdsMinIsr) {
  /** Which way it takes the plan. */
  public enum Kind {
    FORWARD,
    BACK,
    CANCEL,
    /** It moves nothing, as with adjust or cleanup. */
    OTHER
  }

  /** What a step of stock-tools.sh shows by exiting 0. */
  public enum StockStep {
    /** A stage has landed. */
    STAGE_DONE,
    /** The whole plan is in force, or undone. */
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
    // For apply, --topic says what to plan. The run is of the whole plan.
    boolean someTopics = !command.equals("apply") && has(arguments, "--topic");
    return new Invocation(kind, null, someTopics, has(arguments, "--hold-min-isr"));
  }

  /** Its arguments are: [rollback] STEP [N]. */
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
