package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;

@Slow
class WatchIT extends OnRealBrokers {

  @Test
  void aWatchOutlastsAFrozenControllerAndEndsWithItsPipe() {
    topics.create("t", "1");
    Path plan = plan("--topic t --replication-factor 2");
    String watching = "status %s --watch --timeout 3s";
    try (ChildProcess watch = spawn(watching, plan)) {
      watch.awaitOutput("1 waiting");
      cluster.freeze(LocalCluster.CONTROLLER);
      watch.awaitOutput("Trying again");
      cluster.startAll();
      live("execute %s" + UNATTENDED, plan).expect(0);
      watch.await().expect(0);
    }

    Path more = plan("--topic t --replication-factor 3");
    List<String> pipe =
        new ArrayList<>(List.of("bash", "-o", "pipefail", "-c", "\"$@\" | head -n 1", "bash"));
    pipe.addAll(
        Jvm.command(
            Jvm.OWN_CLASS_PATH,
            Main.class.getName(),
            Tool.words(watching + " --bootstrap-server %s", more, cluster.bootstrap())));
    assertThat(CommandResult.of(new ProcessBuilder(pipe)).expect(4).out()).contains("1 waiting");
  }
}
