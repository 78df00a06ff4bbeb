package kafkarf.format.input;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.Setting;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.SimilarNames;
import kafkarf.plan.TopicPattern;

/**
 * Collects Strimzi's KafkaTopic resources, and turns each into a policy rule for its one topic. Any
 * other document among them is either refused, or skipped with a warning.
 */
final class KafkaTopicResources {
  private static final String KIND = "KafkaTopic";
  private static final String OUTSIDE = "is outside spec, so it does nothing.";
  private static final int MOST_DOUBTS = 10;

  private static final List<String> PARTS =
      List.of("apiVersion", "kind", "metadata", "spec", "status");
  private static final List<String> SPEC = List.of("topicName", "partitions", "replicas", "config");

  private record Resource(YamlNode name, PlanRequest.Target target) {}

  private final Map<String, Resource> byName = new LinkedHashMap<>();
  private final Set<String> clusters = new TreeSet<>();
  private final Set<String> namespaces = new TreeSet<>();
  private final Set<String> skipped = new TreeSet<>();
  private final List<String> doubts = new ArrayList<>();

  void add(YamlNode document) {
    boolean allTopics = isA("KafkaTopicList", document);
    if (allTopics) {
      requireStrimzis(document);
    }
    for (YamlNode item :
        (allTopics || isA("List", document) ? document.get("items") : document).items()) {
      if (allTopics || isA(KIND, item)) {
        addTopic(item);
      } else {
        addOther(item);
      }
    }
  }

  void skip(String what) {
    skipped.add(what);
  }

  private static boolean isA(String kind, YamlNode resource) {
    return kind.equals(resource.get("kind").value());
  }

  private void addOther(YamlNode item) {
    String kind = item.get("kind").value() instanceof String text ? text : null;
    if (kind != null
        ? kind.matches("(?i)kafka\\W?topics?\\W*")
        : !item.get("spec").isAbsent() && !item.get("metadata").isAbsent()) {
      throw item.get("kind")
          .error(
              "the kind of this resource is missing or misspelt.",
              "Write kind: KafkaTopic, if that is what it is.");
    }
    if (isA("Kustomization", item)
        || (!item.get("op").isAbsent() && !item.get("path").isAbsent())) {
      throw item.error(PolicyReader.KUSTOMIZE, PolicyReader.RUN_KUSTOMIZE);
    }
    YamlNode inner = item.find(node -> isA(KIND, node) && !node.get("spec").isAbsent());
    if (inner != null) {
      throw inner.error(
          "this KafkaTopic is inside %s, and is not read there."
              .formatted(kind == null ? "another document" : "a " + kind),
          "Render it first, and pass the result. For an OpenShift Template: oc process --local -o"
              + " yaml -f FILE > topics.yaml");
    }
    skip(kind != null ? "kind " + kind : item.input().name());
  }

  /**
   * Refuses a resource whose apiVersion is not Strimzi's: other tools, such as Jikkou, use the same
   * kinds with other fields. A missing apiVersion is accepted, since the items of a list need not
   * repeat it.
   */
  private static void requireStrimzis(YamlNode resource) {
    YamlNode api = resource.get("apiVersion");
    if (!api.isEmpty()
        && !api.text().startsWith("kafka.strimzi.io/")
        && !(api.text().equals("v1") && isA("KafkaTopicList", resource))) {
      throw api.error(
          "this KafkaTopic has apiVersion %s, and only Strimzi's are read."
              .formatted(Words.quote(api.text())),
          "Write its factor and min ISR as rules. " + PolicyReader.EXAMPLE);
    }
  }

  private void addTopic(YamlNode resource) {
    requireStrimzis(resource);
    YamlNode metadata = resource.get("metadata");
    YamlNode spec = resource.get("spec");
    if (!spec.isEmpty()) {
      spec.requireKeys(SPEC);
    }
    YamlNode name = isUnset(spec.get("topicName")) ? metadata.get("name") : spec.get("topicName");
    if (!(name.value() instanceof String topic) || !Topic.isLegalName(topic)) {
      throw name.error(
          "this KafkaTopic has no legal topic name.", "Give spec.topicName or metadata.name.");
    }
    if (metadata.get("annotations").get("strimzi.io/managed").value() instanceof String managed
        && managed.equalsIgnoreCase("false")) {
      skip(topic + " (not managed)");
      return;
    }
    if (metadata.get("labels").get("strimzi.io/cluster").value() instanceof String cluster
        && clusters.add(cluster)
        && clusters.size() > 1) {
      throw name.error(
          "the resources belong to several clusters: " + Words.some(clusters) + ".",
          "Give only those of one, as from: kubectl get kafkatopics -l strimzi.io/cluster=NAME -o"
              + " yaml");
    }
    if (metadata.get("namespace").value() instanceof String namespace) {
      namespaces.add(namespace);
    }
    noteDoubts(resource);
    var target =
        new PlanRequest.Target(
            spec.get("replicas").count(), spec.get("config").get(Setting.MIN_ISR.key()).count());
    Resource other = byName.putIfAbsent(topic, new Resource(name, target));
    if (other != null && !other.target().equals(target)) {
      throw name.error(
          "this resource and the one at %s:%s disagree about topic %s."
              .formatted(other.name().input().name(), other.name().line(), topic),
          "Make them agree, or give only the resources of one cluster.");
    }
  }

  private static boolean isUnset(YamlNode node) {
    return node.isEmpty() || (node.value() instanceof String text && text.matches("null|~"));
  }

  private void noteDoubts(YamlNode resource) {
    for (String key : resource.keys()) {
      if (!PARTS.contains(key)) {
        doubt(resource.get(key), OUTSIDE);
      }
    }
    Stream.concat(Stream.of("spec"), SPEC.stream())
        .map(resource.get("metadata")::get)
        .filter(node -> !node.isAbsent())
        .forEach(node -> doubt(node, OUTSIDE));

    YamlNode config = resource.get("spec").get("config");
    if (isUnset(config)) {
      return;
    }
    for (String key : config.keys()) {
      String letters = key.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
      if (!key.equals(Setting.MIN_ISR.key())
          && (letters.matches("min(isr|insync.*)?")
              || !SimilarNames.of("mininsyncreplicas", List.of(letters)).isEmpty())) {
        doubt(config.get(key), "is no setting of Kafka's. Did you mean min.insync.replicas?");
      } else if (letters.matches("(default)?replicationfactor|replicas")) {
        doubt(config.get(key), "is no setting of a topic. The factor is spec.replicas.");
      }
    }
  }

  private void doubt(YamlNode node, String what) {
    doubts.add(
        "%s:%s: %s %s"
            .formatted(
                Path.of(node.input().name()).getFileName(),
                node.line(),
                Words.quote(node.key()),
                what));
  }

  /**
   * Returns the warnings about these resources: what was skipped, whether they span several
   * namespaces, and the first few keys that look misplaced or misspelt.
   */
  List<String> doubts() {
    List<String> all = new ArrayList<>();
    if (!skipped.isEmpty()) {
      all.add("Skipped in the policy: " + Words.some(skipped) + ".");
    }
    // Several Strimzi operators can serve one cluster, so several namespaces get only a warning.
    if (namespaces.size() > 1) {
      all.add(
          "The resources are in several namespaces: "
              + Words.some(namespaces)
              + ". Check that they are all for this cluster.");
    }
    all.addAll(doubts.subList(0, Math.min(MOST_DOUBTS, doubts.size())));
    if (doubts.size() > MOST_DOUBTS) {
      all.add("The policy has %s more of these.".formatted(doubts.size() - MOST_DOUBTS));
    }
    return all;
  }

  List<Policy.Rule> rules() {
    List<Policy.Rule> rules = new ArrayList<>();
    byName.forEach(
        (topic, each) ->
            rules.add(
                new Policy.Rule(
                    each.name().line(), List.of(TopicPattern.named(topic)), each.target())));
    return rules;
  }
}
