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
        allTopics || isA("List", document) ? document.get("items").items() : List.of(document)) {
      if (allTopics || isA("KafkaTopic", item)) {
        addTopic(item);
      }
    }
  }

  private static boolean isA(String kind, YamlNode resource) {
    return kind.equals(resource.get("kind").value());
  }

  private void addTopic(YamlNode resource) {
    YamlNode spec = resource.get("spec");
    YamlNode name =
        spec.get("topicName").isAbsent()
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
