package kafkarf.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.state.Failure;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;

/** Reads and writes the settings of topics and brokers. */
record AdminSettings(Admin admin, AdminCalls calls) {
  Map<SettingKey, SettingValue> read(Collection<String> topics, Collection<Integer> brokers) {
    Map<SettingKey, SettingValue> values = new HashMap<>();
    if (!brokers.isEmpty()) {
      describe(
          brokers.stream().map(AdminSettings::resourceOf).toList(),
          calls.perBrokerTimeout(),
          values);
    }
    for (List<String> batch : AdminCluster.batches(topics)) {
      describe(
          batch.stream().map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name)).toList(),
          calls.connection().timeoutMillis(),
          values);
    }
    return values;
  }

  static ConfigResource resourceOf(int broker) {
    return new ConfigResource(ConfigResource.Type.BROKER, Integer.toString(broker));
  }

  private void describe(
      List<ConfigResource> resources, int timeout, Map<SettingKey, SettingValue> values) {
    long deadline = calls.deadline(timeout);
    boolean brokers = resources.get(0).type() == ConfigResource.Type.BROKER;
    // Synonyms show what a topic would inherit without its override. For a broker they are not
    // needed, and would double the size of the answer.
    admin
        .describeConfigs(
            resources, new DescribeConfigsOptions().includeSynonyms(!brokers).timeoutMs(timeout))
        .values()
        .forEach(
            (resource, future) -> {
              AdminCalls.Answer<Config> answer = calls.answer(future, deadline);
              if (!brokers && AdminCalls.isTimeout(answer.error())) {
                throw calls.explain(
                    requireNonNull(answer.error()),
                    "read the settings of topic " + resource.name());
              }
              for (Setting setting : Setting.values()) {
                if (answer.value() != null && setting.isRate() == brokers) {
                  values.put(
                      new SettingKey(setting, resource.name()),
                      valueOf(answer.value().get(setting.key())));
                }
              }
            });
  }

  /**
   * An unset rate is absent. A cluster-wide default shows too, and must never be taken for the
   * broker's own.
   */
  private static SettingValue valueOf(@Nullable ConfigEntry entry) {
    if (entry == null) {
      return SettingValue.UNSET;
    }
    if (!isOwn(entry.source(), entry.name())) {
      return new SettingValue(null, entry.value());
    }
    return new SettingValue(
        entry.value(),
        entry.synonyms().stream()
            .filter(synonym -> synonym.source() != entry.source())
            .findFirst()
            .map(ConfigEntry.ConfigSynonym::value)
            .orElse(null));
  }

  private static boolean isOwn(ConfigEntry.ConfigSource source, String name) {
    return source
        == (name.endsWith(".rate")
            ? ConfigEntry.ConfigSource.DYNAMIC_BROKER_CONFIG
            : ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG);
  }

  /** Only SET and DELETE: APPEND and SUBTRACT mishandle unset lists, {@code *} and spaces. */
  Map<SettingKey, Failure> alter(List<SettingChange> changes, boolean validateOnly) {
    Map<ConfigResource, List<SettingChange>> byResource =
        changes.stream()
            .collect(
                Collectors.groupingBy(
                    change ->
                        new ConfigResource(
                            change.key().setting().isRate()
                                ? ConfigResource.Type.BROKER
                                : ConfigResource.Type.TOPIC,
                            change.key().owner())));
    Map<SettingKey, Failure> failures = new HashMap<>();
    for (List<ConfigResource> batch : AdminCluster.batches(byResource.keySet())) {
      Map<ConfigResource, Collection<AlterConfigOp>> operations = new HashMap<>();
      batch.forEach(
          resource ->
              operations.put(
                  resource,
                  requireNonNull(byResource.get(resource)).stream()
                      .map(AdminSettings::operation)
                      .toList()));
      failures.putAll(
          calls.failures(
              admin
                  .incrementalAlterConfigs(
                      operations, new AlterConfigsOptions().validateOnly(validateOnly))
                  .values(),
              resource ->
                  requireNonNull(byResource.get(resource)).stream()
                      .map(SettingChange::key)
                      .toList(),
              calls.deadline()));
    }
    return failures;
  }

  private static AlterConfigOp operation(SettingChange change) {
    return new AlterConfigOp(
        new ConfigEntry(change.key().setting().key(), change.value()),
        change.value() == null ? AlterConfigOp.OpType.DELETE : AlterConfigOp.OpType.SET);
  }
}
