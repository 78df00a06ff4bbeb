package kafkarf.run;

import static kafkarf.model.Words.some;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.model.Failure;
import kafkarf.model.Limits;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.rollout.Look;
import kafkarf.rollout.Preflight;

/** Finds out, before anything changes, whether the cluster will let a run do what it has to. */
final class Permissions {
  private static final String ACLS = " docs/security.md lists the ACLs. Nothing was changed.";

  private Permissions() {}

  static void require(Cluster cluster, Preflight preflight, Limits limits, Look look) {
    if (!preflight.movesAnything()) {
      return;
    }
    if (!cluster.mayReassign()) {
      throw ClusterException.lasting(
          "this user may not reassign partitions.", "Grant it Alter on the cluster." + ACLS);
    }
    List<String> unread = look.unreadTopics();
    if (!unread.isEmpty()) {
      throw ClusterException.lasting(
          "the settings of " + some(unread) + " cannot be read.",
          "Grant this user DescribeConfigs on the topics." + ACLS);
    }
    List<SettingChange> rehearsal = preflight.rehearsal(limits, look);
    for (Map.Entry<SettingKey, Failure> failed :
        new TreeMap<>(rehearsal.isEmpty() ? Map.of() : cluster.validate(rehearsal)).entrySet()) {
      if (failed.getValue().kind() == Failure.Kind.DENIED) {
        throw ClusterException.lasting(
            "the " + failed.getKey() + " cannot be changed: " + failed.getValue().message(),
            cure("AlterConfigs", failed.getKey().setting().isRate()));
      }
    }
    List<SettingKey> rates =
        rehearsal.stream().map(SettingChange::key).filter(key -> key.setting().isRate()).toList();
    if (!rates.isEmpty() && rates.stream().noneMatch(look.settings()::containsKey)) {
      throw ClusterException.lasting(
          "the brokers' settings cannot be read, so their throttles could not be put back.",
          cure("DescribeConfigs", true));
    }
  }

  private static String cure(String operation, boolean broker) {
    return broker
        ? "Grant this user "
            + operation
            + " on the cluster. Where a managed service forbids broker settings, pass --throttle"
            + " none."
            + ACLS
        : "Grant this user " + operation + " on the topic." + ACLS;
  }
}
