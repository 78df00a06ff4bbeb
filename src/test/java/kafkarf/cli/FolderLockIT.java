package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.OnRealBrokers;
import org.junit.jupiter.api.Test;

/** The lock in a plan folder shuts out a runner that has another state folder. */
class FolderLockIT extends OnRealBrokers {
  @Test
  void twoProcessesNeverRunAFolderAtOnce() {
    topics.create("t", "1");
    topics.fill("t", IN_FLIGHT);
    Path plan = plan("--topic t --replication-factor 2");
    try (ChildProcess run =
        spawn("execute %s --state-dir %s" + CRAWL + UNATTENDED, plan, folder.resolve("state"))) {
      run.awaitOutput("started ");
      assertThat(live("execute %s" + UNATTENDED, plan).expect(3).err()).contains("already-running");
    }
  }
}
