package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kafkarf.lab.CommandResult;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Programs;
import kafkarf.lab.SampleJob;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Unpacks the built image, and runs it as the sample Job would, on a read-only root. It needs root,
 * umoci and bubblewrap.
 */
@Tag("image")
class ImageIT extends OnRealBrokers {
  @Test
  void itAuditsWithNoNetworkAndRunsTheSampleJobAsItsOwnUser() throws IOException {
    Programs.require("test $(id -u) = 0 && command -v umoci bwrap");
    Programs.bash(
            folder,
            folder,
            """
            set -e; mkdir image state; tar -xf '%s' -C image; chown 1000:1000 state
            umoci unpack --image "image:$(umoci list --layout image)" bundle
            mkdir bundle/rootfs/state bundle/rootfs/policy
            """
                .formatted(Path.of("target/kafka-rf-image.tar").toAbsolutePath()))
        .expect(0);
    assertThat(
            run(List.of("--unshare-net"), "audit --describe /policy/describe.txt").expect(1).out())
        .contains("rf-1");

    topics.create("t", "1 2");
    topics.fill("t", 1_000_000);
    String job = SampleJob.arguments(cluster.bootstrap()) + " --max-disk-percent 100";
    assertThat(run(List.of(), job).expect(0).err()).doesNotContain("warning");
    Path plan = folder.resolve("state/plans").toFile().listFiles()[0].toPath();
    topics.awaitFile(plan.resolve("reassignment.json"));
    assertThat(Tool.lists(plan.resolve("reassignment.json")).values())
        .hasSize(2)
        .allMatch(list -> list.size() == 3);
    assertThat(Files.getAttribute(plan, "unix:uid")).isEqualTo(1000);
    run(List.of(), job).expect(0);
    assertThat(folder.resolve("state/plans").toFile().list()).hasSize(1);
    run(List.of(), job.replaceFirst("apply --policy=\\S+", "rollback plans/" + plan.getFileName()))
        .expect(0);
    topics.awaitFile(plan.resolve("rollback.json"));
  }

  /** JUnit would warn of every absolute link in it. */
  @AfterEach
  void deleteTheRoot() {
    TestFiles.delete(folder.resolve("bundle"));
  }

  private CommandResult run(List<String> isolation, String arguments) {
    JsonNode process =
        CommandResult.parse(TestFiles.read(folder.resolve("bundle/config.json"))).get("process");
    List<String> command =
        new ArrayList<>(
            List.of(
                Tool.words(
                    "bwrap --ro-bind %s / --bind %s /state --ro-bind %s /policy --proc /proc --dev"
                        + " /dev --chdir /state --clearenv",
                    folder.resolve("bundle/rootfs"),
                    folder.resolve("state"),
                    Path.of("samples").toAbsolutePath())));
    command.addAll(isolation);
    command.addAll(
        List.of(
            Tool.words(
                "setpriv --clear-groups --reuid %s --regid %s env",
                process.at("/user/uid"), process.at("/user/gid"))));
    process.get("env").forEach(variable -> command.add(variable.asText()));
    process.get("args").forEach(word -> command.add(word.asText()));
    command.addAll(List.of(Tool.words(arguments)));
    return CommandResult.of(new ProcessBuilder(command));
  }
}
