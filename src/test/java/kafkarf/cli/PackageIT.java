package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.Programs;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Uses the built archive, the runnable jar and the checkout's launcher from outside. */
class PackageIT {
  private static final String NAME = "kafka-rf-" + System.getProperty("project.version");
  private static final String PLAN =
      "plan --describe %s --racks %s --all-topics --replication-factor 3 --format json";
  private static final Path SAMPLES = Path.of("samples").toAbsolutePath();

  @TempDir Path folder;

  private ProcessBuilder command(Object... words) {
    ProcessBuilder command =
        new ProcessBuilder(
                Stream.of(words)
                    .flatMap(
                        word ->
                            word instanceof String[] many
                                ? Stream.of(many)
                                : Stream.of(word.toString()))
                    .toList())
            .directory(folder.toFile());
    // Maven exports the tests' class path, which would hide a jar that the package lacks.
    command.environment().remove("CLASSPATH");
    // No cache can be made here.
    command.environment().put("XDG_CACHE_HOME", "/dev/null");
    return command;
  }

  private static String[] plan() {
    return Tool.words(PLAN, SAMPLES.resolve("describe.txt"), SAMPLES.resolve("racks.csv"));
  }

  private Path unpack() throws IOException {
    Path place = Files.createDirectories(folder.resolve("with spaces"));
    CommandResult.of(
            command(
                "tar", "-xzf", Path.of("target", NAME + ".tar.gz").toAbsolutePath(), "-C", place))
        .expect(0);
    assertThat(place.toFile().list()).containsExactly(NAME);
    return place.resolve(NAME);
  }

  /** This JDK, and any other of version 17 or later that is installed beside it. */
  static Stream<Path> javaHomes() {
    return Stream.of(Path.of(System.getProperty("java.home")).getParent().toFile().listFiles())
        .map(File::toPath)
        .filter(home -> !Files.isSymbolicLink(home) && Files.exists(home.resolve("release")))
        .filter(
            home ->
                TestFiles.read(home.resolve("release"))
                    .matches("(?s).*JAVA_VERSION=\"(1[7-9]|[2-9]\\d)\\b.*"));
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void theUnpackedArchivePlansThroughASymlinkWithoutAWarning(Path javaHome) throws IOException {
    Path home = unpack();
    ProcessBuilder run =
        command(
            Files.createSymbolicLink(
                folder.resolve("link"), folder.relativize(home.resolve("bin/kafka-rf"))),
            plan());
    run.environment().put("JAVA_HOME", javaHome.toString());
    run.environment().put("XDG_CACHE_HOME", folder.resolve("a cache").toString());
    CommandResult outcome = CommandResult.of(run).expect(0);
    assertThat(outcome.err()).isEmpty();
    assertThat(
            Tool.lists(
                folder.resolve(outcome.json().get("folder").asText()).resolve("reassignment.json")))
        .hasSize(18);
  }

  /** Java 17 archives no class from a path with a space in it. */
  @Test
  void theFirstUseMakesAClassArchiveAndTheNextLoadsFromIt() throws IOException {
    ProcessBuilder run =
        command(Files.move(unpack(), folder.resolve("home")).resolve("bin/kafka-rf"), plan());
    run.environment().put("XDG_CACHE_HOME", folder.resolve("a cache").toString());
    CommandResult.of(run).expect(0);
    assertThat(TestFiles.contents(folder.resolve("a cache")).keySet())
        .singleElement()
        .asString()
        .endsWith("classes.jsa");
    run.environment().put("KAFKA_RF_OPTS", "-Xlog:class+load");
    assertThat(CommandResult.of(run).expect(0).out())
        .contains("kafkarf.plan.PlanFigures source: shared objects file");
  }

  @Test
  void theArchiveHoldsLicencesAndCompletionAndLoadsExtraJars() throws IOException {
    Path home = unpack();
    assertThat(TestFiles.contents(home).keySet())
        .contains(
            "LICENSE",
            "CHANGELOG.md",
            "licenses/README.md",
            "completion/_kafka-rf",
            "docs/safety.md")
        .anyMatch(name -> name.startsWith("licenses/slf4j-api"));
    assertThat(
            CommandResult.of(
                    command(
                        "bash",
                        "-c",
                        "source \"$0\"; COMP_WORDS=(kafka-rf execute --thr); COMP_CWORD=2;"
                            + " COMP_LINE='kafka-rf execute --thr'; _complete_kafka-rf; echo"
                            + " \"${COMPREPLY[@]}\"",
                        home.resolve("completion/kafka-rf.bash")))
                .out())
        .contains("--throttle");

    ProcessBuilder audit =
        command(
            home.resolve("bin/kafka-rf"),
            Tool.words(
                "audit --timeout 1s --bootstrap-server 127.0.0.1:1 --command-property"
                    + " security.protocol=SASL_PLAINTEXT --command-property sasl.mechanism=PLAIN"
                    + " --command-property %s",
                "sasl.jaas.config="
                    + ExtraLoginModule.class.getName()
                    + " required username=a password=b;"));
    assertThat(CommandResult.of(audit).expect(2).err()).contains("Add its jar to CLASSPATH");
    audit
        .environment()
        .put("CLASSPATH", Path.of("target/test-classes").toAbsolutePath().toString());
    assertThat(CommandResult.of(audit).expect(1).err())
        .contains("connection was refused")
        .hasLineCount(2);
  }

  @Test
  void theOneJarRunsAlone() throws IOException {
    Path jar = Files.copy(Path.of("target", NAME + ".jar"), folder.resolve("alone.jar"));
    assertThat(
            CommandResult.of(command(Jvm.JAVA, "-jar", jar, plan()))
                .expect(0)
                .json()
                .at("/figures/partitions")
                .asInt())
        .isEqualTo(18);
  }

  @Test
  @Slow
  void theLauncherBuildsOnlyWhenTheSourcesHaveChangedAndKeepsStdoutForResults() throws IOException {
    Path checkout = Files.createDirectories(folder.resolve("a checkout/src")).getParent();
    CommandResult.of(
            new ProcessBuilder(
                "cp", "-R", "pom.xml", ".mvn", "scripts", "samples", checkout.toString()))
        .expect(0);
    TestFiles.copy(Path.of("src/main"), checkout.resolve("src/main"));
    Path link =
        Files.createSymbolicLink(folder.resolve("link"), checkout.resolve("scripts/kafka-rf"));

    CommandResult first = CommandResult.of(command(link, plan())).expect(0);
    assertThat(first.err()).contains("Building");
    assertThat(first.json().get("written").asBoolean()).isTrue();
    assertThat(CommandResult.of(command(link, plan())).expect(0).err()).isEmpty();
    TestFiles.write(checkout.resolve("src/main/java/Broken.java"), "not Java");
    assertThat(CommandResult.of(command(link, plan())).expect(1).err())
        .contains("the build failed");
  }

  @ParameterizedTest
  @CsvSource({
    "KAFKA_OPTS, -XX:+UseG1GC, UseG1GC += true",
    "_JAVA_OPTIONS, -XX:+UseG1GC, UseG1GC += true",
    "KAFKA_HEAP_OPTS, -Xmx128M, MaxHeapSize += 134217728",
    "KAFKA_HEAP_OPTS, -Xmx1G -XX:MaxRAM=256G, InitialHeapSize += 1073741824",
    "KAFKA_HEAP_OPTS, -Xmx1G -Xms1G, UseSerialGC += true"
  })
  void theLauncherTakesTheOptionsOfKafkasOwnScripts(String variable, String options, String inForce)
      throws IOException {
    ProcessBuilder run = command(unpack().resolve("bin/kafka-rf"), plan());
    run.environment().put(variable, options + " -XX:+PrintFlagsFinal");
    assertThat(CommandResult.of(run).expect(0).out()).containsPattern(inForce);
  }

  @Test
  void aResultThatCannotBeWrittenIsAFailure() throws IOException {
    Programs.require("test -e /dev/full");
    ProcessBuilder run =
        command(
            "sh",
            "-c",
            "exec \"$@\" --out - >/dev/full",
            "sh",
            unpack().resolve("bin/kafka-rf"),
            plan());
    assertThat(CommandResult.of(run).expect(1).err()).contains("cannot write to standard output");
  }

  @Test
  void theCLocaleKeepsNamesApartAndAnEmptyFolderIsFilledInPlace() throws IOException {
    String script =
        """
        here=$(printf 'caf\\303\\251'); mkdir "$here"; cd "$here" || exit
        racks=$(printf '1:\\303\\251,2:\\303\\250,3:\\303\\252,4:\\303\\251,5:\\303\\250,6:\\303\\252')
        LC_ALL=C "$0" plan --describe "$1" --racks "$racks" --all-topics --replication-factor 3 --out . && ls -A
        """;
    assertThat(
            CommandResult.of(
                    command(
                        "sh",
                        "-c",
                        script,
                        unpack().resolve("bin/kafka-rf"),
                        SAMPLES.resolve("describe.txt")))
                .expect(0)
                .out())
        .contains("3 racks", "\nplan.json\n")
        .doesNotContain("\n.");
    assertThat(folder.toFile().list()).hasSize(2);
  }

  @Test
  void aPlanThatIsToldToEndLeavesNothing() {
    Path describe =
        TestFiles.write(
            folder.resolve("describe.txt"), Clusters.topic("t", "1 2 3 ".repeat(60_000)));
    try (ChildProcess run =
        Tool.start(
            "plan --describe %s --all-topics --replication-factor 3 --out %s",
            describe, folder.resolve("plan"))) {
      Wait.until("the draft is there", () -> folder.toFile().list().length > 1);
      run.interrupt();
      run.await();
    }
    assertThat(folder.toFile().list()).isSubsetOf("describe.txt", "plan");
  }
}
