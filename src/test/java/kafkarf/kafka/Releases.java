package kafkarf.kafka;

import java.nio.file.Path;
import java.util.List;
import kafkarf.lab.CommandResult;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.TestFiles;

/** Fetches the jars of other Kafka releases with Maven. */
final class Releases {
  private Releases() {}

  static String classPath(String version) {
    Path classPath = Path.of("target", "kafka-" + version + ".classpath").toAbsolutePath();
    CommandResult.of(
            new ProcessBuilder(
                "mvn",
                "--batch-mode",
                "--quiet",
                "--file",
                "src/test/brokers/pom.xml",
                "-Dkafka.version=" + version,
                "-Dmdep.outputFile=" + classPath,
                "dependency:build-classpath"))
        .expect(0);
    return TestFiles.read(classPath);
  }

  static LocalCluster start(String version) {
    return start(version, LocalCluster.FOUR_IN_THREE_RACKS);
  }

  static LocalCluster start(String version, List<String> racks) {
    return new LocalCluster(
        new LocalCluster.Spec(
            racks, classPath(version), version.startsWith("2."), LocalCluster.IMPATIENT));
  }
}
