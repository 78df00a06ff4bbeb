package kafkarf.format.input;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.Setting;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.TopicPattern;

/** Gathers Strimzi's KafkaTopic resources, each as a rule for one name. Other kinds are skipped. */
final class KafkaTopicResources {
  private record Resource(YamlNode name, PlanRequest.Target target) {}

  private final Map<String, Resource> byName = new LinkedHashMap<>();

  void add(YamlNode document) {
    boolean allTopics = isA("KafkaTopicList", document);
    for (YamlNode item :
        (allTopics || isA("List", document) ? document.get("items") : document).items()) {
      if (allTopics || isA("KafkaTopic", item)) {
        addTopic(item);
      } else if (item.get("kind").value() instanceof String kind
          ? kind.matches("(?i)kafka\\W?topics?\\W*")
          : !item.get("spec").isAbsent() && !item.get("metadata").isAbsent()) {
        throw item.get("kind")
            .error(
                "the kind of this resource is missing or misspelt.",
                "Write kind: KafkaTopic, if that is what it is.");
      }
    }
  }

  private static boolean isA(String kind, YamlNode resource) {
    return kind.equals(resource.get("kind").value());
  }

  private void addTopic(YamlNode resource) {
    YamlNode spec = resource.get("spec");
    if (!spec.isEmpty()) {
      spec.requireKeys(List.of("topicName", "partitions", "replicas", "config"));
    }
    YamlNode name =
        spec.get("topicName").isEmpty() || spec.get("topicName").text().matches("null|~")
            ? resource.get("metadata").get("name")
            : spec.get("topicName");
    if (!(name.value() instanceof String topic) || !Topic.isLegalName(topic)) {
      throw name.error(
          "this KafkaTopic has no legal topic name.",
          "Give spec.topicName or metadata.name. Render a template first.");
    }
    PlanRequest.Target target =
        PolicyReader.target(spec.get("replicas"), spec.get("config").get(Setting.MIN_ISR.key()));
    Resource other = byName.putIfAbsent(topic, new Resource(name, target));
    if (other != null && !other.target().equals(target)) {
      throw name.error(
          "this resource and the one at %s:%s disagree about topic %s."
              .formatted(other.name().input().name(), other.name().line(), topic),
          "Make them agree, or give only the resources of one cluster.");
    }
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
