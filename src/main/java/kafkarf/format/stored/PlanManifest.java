package kafkarf.format.stored;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RackGuard;
import kafkarf.rollout.records.Approval;
import kafkarf.rollout.records.Limits;
import org.jspecify.annotations.Nullable;

/**
 * The content of plan.json that later commands need, in a form that is the same for every version
 * of the file.
 *
 * @param rounds for each stage in order, the number of its round; the stages of one round may run
 *     together
 * @param files the digest of each file, by its path in the folder
 * @param source for a plan made from a reassignment file, a digest of what that file asks for
 * @param request null for a plan made from a reassignment file
 * @param brokers the brokers that the plan knew, with the racks that it assumed
 * @param found the config overrides that topics and brokers had when the plan was made
 */
public record PlanManifest(
    String id,
    @Nullable String clusterId,
    SortedMap<String, Plan.TopicStamp> topics,
    SortedMap<String, Integer> minIsrTargets,
    Map<String, Integer> partitionCounts,
    List<Integer> rounds,
    SortedMap<String, String> files,
    @Nullable String source,
    @Nullable PlanRequest request,
    List<Broker> brokers,
    Map<SettingKey, Optional<String>> found) {
  public Approval approval() {
    return approvalOf(request, brokers);
  }

  public static Approval approvalOf(@Nullable PlanRequest request, List<Broker> brokers) {
    return request == null
        ? Approval.OF_A_FILE
        : new Approval(
            new Limits(
                PlanRequest.throttleOf(request),
                Math.min(request.staging().maxPartitions(), Limits.DEFAULT.maxPartitions()),
                Limits.DEFAULT.maxPerBroker(),
                request.rules().maxDiskPercent(),
                Limits.DEFAULT.holdMinIsr()),
            request.racks().ignored() || request.allowed().contains(Guard.RACK_SPREAD)
                ? RackGuard.OFF
                : RackGuard.assuming(
                    request.racks().over(new Brokers(brokers)),
                    request.rules()::wants,
                    request.rules().fixRacks()),
            request.racks());
  }
}
