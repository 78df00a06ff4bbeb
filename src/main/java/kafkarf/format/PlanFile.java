package kafkarf.format;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.model.Figures;
import kafkarf.model.Plan;
import kafkarf.model.Proposal;
import kafkarf.model.TopicSettings;
import org.jspecify.annotations.Nullable;

/**
 * What plan.json holds for later commands. Its figures are for people and are not read back.
 *
 * @param rounds the round of each stage, in order
 * @param files the digest of each file, by its path in the folder
 * @param source for a plan made from a bare reassignment file, a digest of what that file asks for
 */
public record PlanFile(
    @Nullable String clusterId,
    SortedMap<String, Plan.TopicStamp> topics,
    List<Integer> rounds,
    SortedMap<String, String> files,
    @Nullable String source,
    Map<String, Integer> partitionCounts,
    Map<String, @Nullable Object> options) {
  public static final String NAME = "plan.json";
  public static final String REASSIGNMENT = "reassignment.json";
  public static final String ROLLBACK = "rollback.json";

  private record Shape(
      String id,
      @Nullable String clusterId,
      @Nullable String source,
      Map<String, @Nullable Object> options,
      List<TopicShape> topics,
      List<StageShape> stages,
      Map<String, String> files) {}

  private record TopicShape(
      String name,
      @Nullable String id,
      @Nullable Integer minIsr,
      @Stored.MayBeAbsent @Nullable Integer partitions) {}

  private record StageShape(int round) {}

  /** The plan's identity: its assignment, rollback and stages, and its cluster and topic ids. */
  public String id() {
    StringBuilder identity =
        new StringBuilder().append(clusterId).append('\n').append(rounds).append('\n');
    topics.forEach(
        (name, stamp) -> identity.append(name).append(' ').append(stamp.id()).append('\n'));
    files.forEach(
        (path, digest) ->
            identity.append(path.endsWith(".json") ? path + " " + digest + "\n" : ""));
    return Digest.sha256(identity.toString());
  }

  public String write(Proposal proposal) {
    Figures figures = proposal.figures();
    return Stored.Kind.PLAN.document(
        Json.object(
            "id",
            id(),
            "cluster_id",
            clusterId,
            "source",
            source,
            "options",
            options,
            "figures",
            ProposalJson.totals(figures),
            "brokers",
            ProposalJson.brokers(figures),
            "topics",
            Json.each(
                topics.entrySet(),
                topic ->
                    Json.object(
                        "name",
                        topic.getKey(),
                        "id",
                        topic.getValue().id(),
                        "min_isr",
                        topic.getValue().minIsr() == TopicSettings.UNKNOWN_MIN_ISR
                            ? null
                            : topic.getValue().minIsr(),
                        "partitions",
                        partitionCounts.get(topic.getKey()))),
            "stages",
            ProposalJson.stages(proposal),
            "warnings",
            proposal.warnings(),
            "files",
            files));
  }

  /** Whether a file is a plan.json, and not a reassignment file of that name. */
  public static boolean isOne(Path file) {
    return Stored.Kind.PLAN.labels(file);
  }

  public static PlanFile read(Input input, String recovery) {
    return Stored.read(input, Stored.Kind.PLAN, Shape.class, PlanFile::of, recovery);
  }

  private static PlanFile of(Shape shape) {
    SortedMap<String, Plan.TopicStamp> topics = new TreeMap<>();
    shape
        .topics()
        .forEach(
            t ->
                topics.put(
                    t.name(),
                    new Plan.TopicStamp(
                        t.id(),
                        Objects.requireNonNullElse(t.minIsr(), TopicSettings.UNKNOWN_MIN_ISR))));
    Map<String, Integer> counts = new HashMap<>();
    for (TopicShape topic : shape.topics()) {
      if (topic.partitions() != null) {
        counts.put(topic.name(), topic.partitions());
      }
    }
    PlanFile file =
        new PlanFile(
            shape.clusterId(),
            topics,
            shape.stages().stream().map(StageShape::round).toList(),
            new TreeMap<>(shape.files()),
            shape.source(),
            counts,
            shape.options());
    if (!file.id().equals(shape.id())) {
      throw new IllegalArgumentException("its content does not match its id");
    }
    return file;
  }
}
