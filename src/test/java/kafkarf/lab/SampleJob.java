package kafkarf.lab;

import java.nio.file.Path;

/** samples/job.yaml. */
public final class SampleJob {
  private SampleJob() {}

  /** The container's arguments, as one line, for a cluster. */
  public static String arguments(String bootstrap) {
    String job = TestFiles.read(Path.of("samples/job.yaml"));
    return job.substring(job.indexOf("args:") + 5, job.indexOf("volumeMounts:"))
        .replaceAll("\\s+- ", " ")
        .strip()
        .replace("kafka:9092", bootstrap);
  }
}
