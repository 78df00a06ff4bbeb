package kafkarf.kafka;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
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
import org.apache.kafka.common.errors.AuthenticationException;
import org.jspecify.annotations.Nullable;

/** Reads and writes the settings of topics and brokers. */
record AdminSettings(Admin admin, AdminCalls calls, BrokerConfigs configs) {
  Map<SettingKey, SettingValue> read(Collection<String> topics, Collection<Integer> brokers) {
    Map<SettingKey, SettingValue> values = new HashMap<>();
    if (!brokers.isEmpty()) {
      describe(
          brokers.stream().map(AdminSettings::resourceOf).toList(),
          calls.perBrokerTimeout(),
          values);
    }
    for (List<String> batch : AdminCluster.batches(topics)) {
      List<ConfigResource> resources = batch.stream().map(AdminSettings::resourceOf).toList();
      describe(resources, calls.connection().timeoutMillis(), values);
    }
    return values;
  }

  private static ConfigResource resourceOf(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }

  static ConfigResource resourceOf(int broker) {
    return new ConfigResource(ConfigResource.Type.BROKER, Integer.toString(broker));
  }

  private void describe(
      List<ConfigResource> resources, int timeout, Map<SettingKey, SettingValue> values) {
    long deadline = calls.deadline(timeout);
    boolean brokers = resources.get(0).type() == ConfigResource.Type.BROKER;
    List<Integer> minIsrs = configs.distinctMinIsrs();
    // Synonyms show what a topic would inherit without its override. For a broker they are not
    // needed, and would double the size of the answer.
    var options = new DescribeConfigsOptions().includeSynonyms(!brokers).timeoutMs(timeout);
    for (var each : admin.describeConfigs(resources, options).values().entrySet()) {
      String owner = each.getKey().name();
      AdminCalls.Answer<Config> answer = calls.answer(each.getValue(), deadline);
      if (!brokers
          && (AdminCalls.isTimeout(answer.error())
              || answer.error() instanceof AuthenticationException)) {
        throw calls.explain(requireNonNull(answer.error()), "read the settings of topic " + owner);
      }
      Config config = answer.value();
      if (config == null) {
        continue;
      }
      if (brokers) {
        configs.note(Integer.parseInt(owner), config);
      }
      for (Setting setting : Setting.values()) {
        if (setting.isRate() == brokers) {
          values.compute(
              new SettingKey(setting, owner),
              (key, none) -> valueOf(key, config.get(setting.key()), minIsrs));
        }
      }
    }
  }

  private @Nullable SettingValue valueOf(
      SettingKey key, @Nullable ConfigEntry entry, List<Integer> minIsrs) {
    if (key.setting().isRate()) {
      return configs.rate(
          key, valueOf(entry), entry != null && isOwn(entry.source(), entry.name()));
    }
    return switch (key.setting()) {
      case MIN_ISR -> BrokerConfigs.minIsr(valueOf(entry), minIsrs);
      case UNCLEAN_ELECTION -> configs.uncleanElection(valueOf(entry));
      default -> valueOf(entry);
    };
  }

  /**
   * Splits a config entry into the value that the topic or broker has set itself, and the value
   * that it inherits. Kafka leaves an unset rate out. It does list a cluster-wide default, which
   * must never be taken for the broker's own.
   */
  private static SettingValue valueOf(@Nullable ConfigEntry entry) {
    if (entry == null) {
      return SettingValue.UNSET;
    }
    if (!isOwn(entry.source(), entry.name())) {
      return new SettingValue(null, entry.value());
    }
    var next = entry.synonyms().stream().filter(s -> s.source() != entry.source()).findFirst();
    return new SettingValue(entry.value(), next.map(ConfigEntry.ConfigSynonym::value).orElse(null));
  }

  private static boolean isOwn(ConfigEntry.ConfigSource source, String name) {
    return source
        == (name.endsWith(".rate")
            ? ConfigEntry.ConfigSource.DYNAMIC_BROKER_CONFIG
            : ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG);
  }

  /**
   * Changes settings, or only has the changes validated, and returns those that failed. It uses
   * only SET and DELETE, because APPEND and SUBTRACT mishandle unset lists, {@code *} and spaces.
   */
  Map<SettingKey, Failure> alter(List<SettingChange> changes, boolean validateOnly) {
    Map<ConfigResource, Collection<AlterConfigOp>> operations = new HashMap<>();
    Map<ConfigResource, List<SettingKey>> keys = new HashMap<>();
    for (SettingChange change : changes) {
      SettingKey key = change.key();
      ConfigResource owner =
          key.setting().isRate() ? resourceOf(key.broker()) : resourceOf(key.owner());
      operations.computeIfAbsent(owner, none -> new ArrayList<>()).add(operation(change));
      keys.computeIfAbsent(owner, none -> new ArrayList<>()).add(key);
    }
    Map<SettingKey, Failure> failures = new HashMap<>();
    var options = new AlterConfigsOptions().validateOnly(validateOnly);
    for (List<ConfigResource> batch : AdminCluster.batches(keys.keySet())) {
      var request = batch.stream().collect(Collectors.toMap(owner -> owner, operations::get));
      var answers = admin.incrementalAlterConfigs(request, options).values();
      failures.putAll(calls.failures(answers, owner -> requireNonNull(keys.get(owner))));
    }
    changes.stream()
        .filter(change -> !validateOnly)
        .forEach(change -> configs.wrote(change.key(), change.value()));
    return failures;
  }

  private static AlterConfigOp operation(SettingChange change) {
    return new AlterConfigOp(
        new ConfigEntry(change.key().setting().key(), change.value()),
        change.value() == null ? AlterConfigOp.OpType.DELETE : AlterConfigOp.OpType.SET);
  }
}
