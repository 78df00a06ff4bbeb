package kafkarf;

import java.nio.file.Path;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Programs;
import kafkarf.lab.Slow;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class ShellScriptsTest {
  @Test
  void shellcheckFindsNothingInTheScriptsOrInAPlansOwn(@TempDir Path plan) {
    Programs.require("shellcheck --version");
    Tool.run(
            "plan --describe samples/describe.txt --all-topics --replication-factor 3 --out %s",
            plan)
        .expect(0);
    CommandResult.of(
            new ProcessBuilder(
                "sh",
                "-c",
                "shellcheck .ci/run scripts/* src/main/dist/bin/* \"$0\"",
                plan.resolve("stock-tools.sh").toString()))
        .expect(0);
  }
}
