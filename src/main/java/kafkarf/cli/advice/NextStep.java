package kafkarf.cli.advice;

/** A command to type, and what it is for. */
public record NextStep(Purpose purpose, CommandText command) {
  /** What an advised command is for, with the label that is printed before the command. */
  public enum Purpose {
    RESUME("Resume"),
    OVERRIDE("To go ahead anyway"),
    ELECT("Elect"),
    REDO("Redo"),
    GO_ON("Go on"),
    FOLLOW("Follow"),
    DIAGNOSE("Causes and cures"),
    SEE_OTHER_COPIES("For those copies"),
    CANCEL("Cancel"),
    ROLL_BACK("Roll back"),
    CLEAN_UP("Afterwards"),
    CLEAR_IDLE("Clear what no move uses"),
    WRITE_OFF("If gone for good"),
    PLAN_AROUND("Plan");

    private final String label;

    Purpose(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }
}
