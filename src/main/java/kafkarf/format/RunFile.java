package kafkarf.format;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.model.Limits;
import kafkarf.model.Loan;
import kafkarf.model.Plan;
import kafkarf.model.RunRecord;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/** run.json. */
public final class RunFile {
  public static final String NAME = "run.json";

  private record Shape(
      String direction,
      @Nullable String clusterId,
      Limits limits,
      List<TopicShape> topics,
      List<LoanShape> settings) {}

  private record TopicShape(String name, @Nullable String id, int minIsr) {}

  private record LoanShape(
      String setting, String owner, @Nullable String prior, List<String> ours) {}

  private RunFile() {}

  public static String write(RunRecord record) {
    Limits limits = record.limits();
    return Stored.Kind.RUN.document(
        Json.object(
            "direction",
            record.rollingBack() ? "rollback" : "forward",
            "cluster_id",
            record.clusterId(),
            "limits",
            Json.object(
                "throttle",
                limits.throttle(),
                "max_partitions",
                limits.maxPartitions(),
                "max_per_broker",
                limits.maxPerBroker(),
                "max_disk_percent",
                limits.maxDiskPercent(),
                "hold_min_isr",
                limits.holdMinIsr()),
            "topics",
            Json.each(
                new TreeMap<>(record.topics()).entrySet(),
                topic ->
                    Json.object(
                        "name",
                        topic.getKey(),
                        "id",
                        topic.getValue().id(),
                        "min_isr",
                        topic.getValue().minIsr())),
            "settings",
            Json.each(
                new TreeMap<>(record.loans()).entrySet(),
                loan ->
                    Json.object(
                        "setting",
                        loan.getKey().setting().key(),
                        "owner",
                        loan.getKey().owner(),
                        "prior",
                        loan.getValue().prior(),
                        "ours",
                        new TreeSet<>(loan.getValue().ours())))));
  }

  public static RunRecord read(Input input) {
    return Stored.read(
        input,
        Stored.Kind.RUN,
        Shape.class,
        RunFile::recordOf,
        "It was left as it is. It lists the throttles and min ISR settings to put back, so restore"
            + " it from a copy if you can. Otherwise move it aside and run the command again; then"
            + " check those settings by hand, starting from what kafka-rf status prints.");
  }

  private static RunRecord recordOf(Shape shape) {
    if (!List.of("forward", "rollback").contains(shape.direction())) {
      throw new IllegalArgumentException("its direction is unknown");
    }
    Map<String, Plan.TopicStamp> topics = new HashMap<>();
    shape
        .topics()
        .forEach(
            topic -> topics.put(topic.name(), new Plan.TopicStamp(topic.id(), topic.minIsr())));
    Map<SettingKey, Loan> loans = new HashMap<>();
    for (LoanShape loan : shape.settings()) {
      Setting setting =
          Arrays.stream(Setting.values())
              .filter(each -> each.key().equals(loan.setting()) && each != Setting.PLACEMENT)
              .findFirst()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          Words.quote(loan.setting()) + " is not a setting that is ever borrowed"));
      if (!setting.isList() && loan.prior() != null && !loan.prior().strip().matches("\\d{1,19}")) {
        throw new IllegalArgumentException(
            "the prior value of " + setting.key() + " is not a number");
      }
      loans.put(
          new SettingKey(setting, loan.owner()), new Loan(loan.prior(), Set.copyOf(loan.ours())));
    }
    return new RunRecord(
        shape.direction().equals("rollback"),
        requireNonNull(shape.limits()),
        shape.clusterId(),
        topics,
        loans);
  }
}
