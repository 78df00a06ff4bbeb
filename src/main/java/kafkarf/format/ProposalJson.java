package kafkarf.format;

import java.util.Map;
import kafkarf.model.Figures;
import kafkarf.model.Proposal;
import kafkarf.model.Survival;
import org.jspecify.annotations.Nullable;

/** A plan's figures as JSON, for plan.json and for {@code --format json}. */
public final class ProposalJson {
  private ProposalJson() {}

  public static Map<String, @Nullable Object> totals(Figures figures) {
    Figures.ByteBalance balance = figures.byteBalance();
    return Json.object(
        "topics",
        figures.topics().size(),
        "partitions",
        figures.partitions(),
        "replicas_to_copy",
        figures.copies(),
        "replicas_to_drop",
        figures.drops(),
        "bytes_to_copy",
        sized(figures, figures.bytes()),
        "preferred_leaders_changed",
        figures.preferredLeadersChanged(),
        "worst_takeover",
        figures.worstTakeover(),
        "racks",
        figures.racks().racks(),
        "best_rack_spread_before",
        figures.racks().bestBefore(),
        "best_rack_spread_after",
        figures.racks().bestAfter(),
        "survives_before",
        survival(figures.before(), figures.racks().racks() > 0),
        "survives_after",
        survival(figures.after(), figures.racks().racks() > 0),
        "byte_balance",
        balance == null
            ? null
            : Json.object(
                "unit",
                balance.shareOfDisk() ? "share-of-disk" : "bytes",
                "fullest",
                balance.fullest(),
                "lower_bound",
                balance.lowerBound(),
                "percent_above_bound",
                balance.percentAboveBound()));
  }

  public static @Nullable Object survival(@Nullable Survival survival, boolean racksKnown) {
    return survival == null
        ? null
        : Json.object(
            "brokers",
            survival.brokers(),
            "brokers_acks_all",
            survival.brokersAcksAll(),
            "racks",
            racksKnown ? survival.racks() : null,
            "racks_acks_all",
            racksKnown ? survival.racksAcksAll() : null);
  }

  public static Iterable<Object> brokers(Figures figures) {
    return Json.each(
        figures.brokers(),
        b ->
            Json.object(
                "id",
                b.broker().id(),
                "rack",
                b.broker().rack(),
                "up",
                b.broker().up(),
                "replicas_before",
                b.replicasBefore(),
                "replicas_after",
                b.replicasAfter(),
                "bytes_before",
                sized(figures, b.bytesBefore()),
                "bytes_after",
                sized(figures, b.bytesAfter())));
  }

  public static Iterable<Object> topics(Figures figures) {
    return Json.each(
        figures.topics(),
        t ->
            Json.object(
                "name",
                t.name(),
                "partitions",
                t.partitions(),
                "changed",
                t.changed(),
                "min_rf_before",
                t.from().low(),
                "max_rf_before",
                t.from().high(),
                "min_rf_after",
                t.to().low(),
                "max_rf_after",
                t.to().high(),
                "replicas_to_copy",
                t.copies(),
                "replicas_to_drop",
                t.drops(),
                "bytes_to_copy",
                sized(figures, t.bytes())));
  }

  public static Iterable<Object> stages(Proposal proposal) {
    return Json.each(
        proposal.plan().stages(),
        s ->
            Json.object(
                "number",
                s.number(),
                "round",
                s.round(),
                "canary",
                s.isCanary(),
                "partitions",
                s.moves().size(),
                "bytes_to_copy",
                sized(proposal.figures(), proposal.figures().stageBytes().get(s.number() - 1))));
  }

  private static @Nullable Long sized(Figures figures, long size) {
    return figures.sizesKnown() ? size : null;
  }
}
