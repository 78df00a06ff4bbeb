package kafkarf.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import kafkarf.cli.advice.CommandText;
import kafkarf.message.Words;

/**
 * scripts/demo: takes topics to three replicas and min ISR 2 on a real local cluster, under a live
 * producer.
 */
public final class Demo {
  private static final String ADDRESS = "KAFKA_RF_BOOTSTRAP_SERVER";
  private static volatile boolean stopping;

  private final Path launcher;
  private final LocalCluster cluster;

  private Demo(Path launcher, LocalCluster cluster) {
    this.launcher = launcher;
    this.cluster = cluster;
  }

  public static void main(String[] args) {
    boolean keep = List.of(args).equals(List.of("--keep"));
    if (args.length > 0 && !keep) {
      System.err.println(
          "usage: scripts/demo [--keep]\n"
              + "  --keep  leave the cluster running afterwards, until Ctrl-C");
      System.exit(2);
    }
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stopping = true;
                  ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
                }));
    say("Starting a controller and four brokers in three racks, on loopback");
    try (LocalCluster cluster =
        new LocalCluster(LocalCluster.Spec.current(LocalCluster.IMPATIENT))) {
      Demo demo =
          new Demo(Path.of(System.getProperty("project.root"), "scripts", "kafka-rf"), cluster);
      demo.tour();
      if (keep) {
        demo.keep();
      }
      say("Stopping the cluster and deleting its files");
    } catch (RuntimeException | AssertionError e) {
      // Ctrl-C reaches the brokers too, so whatever was going on fails.
      if (!stopping) {
        throw e;
      }
    }
  }

  private void tour() {
    say("Creating and filling three topics");
    Topics topics = Topics.of(cluster);
    topics.create("orders", "1 2 3 4 1 2", Map.of("min.insync.replicas", "2"));
    topics.create("clicks", "1 2 3 4");
    topics.create("payments", "1,2 2,3 3,4");
    topics.fill("orders", 12_000_000, 4_000_000, 8_000_000);
    topics.fill("clicks", 20_000_000, 10_000_000);
    topics.fill("payments", 2_000_000);
    try (Traffic traffic = new Traffic(cluster.bootstrap(), "orders")) {
      say("A producer is now writing to orders with acks=all");
      say("$ export " + ADDRESS + "=" + address());
      run(1, "audit");
      run(
          0,
          "apply --all-topics --rf 3 --set-min-isr 2 --throttle 6MB --max-disk-percent 100 --out"
              + " plan --yes");
      run(0, "status");
      say("Undoing one topic, and doing it again");
      run(0, "rollback plan --topic clicks --yes");
      run(0, "execute plan --topic clicks --throttle 50MB --yes");
      run(0, "audit");
      run(0, "report plan --out %s", report());
      say(
          "All "
              + traffic.assertNothingLost()
              + " acknowledged records were read back, in order. Writes refused: "
              + traffic.refused());
    }
  }

  private void run(int expectedExit, String line, Object... values) {
    List<String> words = List.of(Tool.words(line, values));
    say("$ kafka-rf " + new CommandText(words));
    List<String> command = new ArrayList<>(List.of(launcher.toString()));
    command.addAll(words);
    ProcessBuilder process =
        new ProcessBuilder(command).directory(cluster.folder().toFile()).inheritIO();
    process.environment().put(ADDRESS, address());
    process.environment().remove("KAFKA_RF_COMMAND_CONFIG");
    assertThat(Jvm.await(TestFiles.unchecked(process::start)))
        .as("exit code")
        .isEqualTo(expectedExit);
  }

  /** Beside the build, since the cluster's own folder is deleted. */
  private static Path report() {
    return Path.of(System.getProperty("project.root"), "target", "demo-report.html");
  }

  private void keep() {
    say("The cluster stays up until you press Ctrl-C. In another terminal, try:");
    String plan = Words.shell(cluster.folder().resolve("mine").toString());
    for (String line :
        List.of(
            "audit --lose-racks a",
            "apply --topic clicks --rf 4 --throttle 1MB --out " + plan,
            "status --watch",
            "cancel --all",
            "rollback " + plan)) {
      System.out.println(
          "  "
              + Words.shell(launcher.toString())
              + " "
              + line
              + " --bootstrap-server "
              + address());
    }
    new CompletableFuture<Void>().join();
  }

  private String address() {
    return cluster.bootstrap().split(",", -1)[0];
  }

  private static void say(String text) {
    System.out.println("\n== " + text);
  }
}
