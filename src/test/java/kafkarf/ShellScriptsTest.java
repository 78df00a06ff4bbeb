package kafkarf;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import kafkarf.lab.CommandResult;
import org.junit.jupiter.api.Test;

class ShellScriptsTest {
  @Test
  void shellcheckFindsNothingInTheScriptsOrTheRunbooksFunctions() {
    assumeTrue(
        CommandResult.of(new ProcessBuilder("sh", "-c", "command -v shellcheck")).exit() == 0,
        "shellcheck is not installed");
    CommandResult.of(
            new ProcessBuilder(
                "sh",
                "-c",
                "shellcheck .ci/run scripts/* src/main/dist/bin/*"
                    + " src/main/resources/kafkarf/report/*.bash"))
        .expect(0);
  }
}
