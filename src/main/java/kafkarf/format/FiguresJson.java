package kafkarf.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import kafkarf.model.Disk;
import kafkarf.model.PartitionId;
import kafkarf.model.Stage;
import kafkarf.model.Survival;
import kafkarf.model.SurvivalLoss;
import kafkarf.plan.Figures;
import kafkarf.plan.Proposal;
import kafkarf.plan.placement.ByteBalance;
import org.jspecify.annotations.Nullable;

/**
 * The totals of a plan, such as the replicas and bytes to copy, in the form that plan.json and JSON
 * output use. Byte figures are null if sizes are unknown. A field that an older plan.json lacks is
 * null too.
 */
public record FiguresJson(
    int topics,
    long partitions,
    int minIsrChanges,
    long replicasToCopy,
    long replicasToDrop,
    @Nullable Long bytesToCopy,
    int preferredLeadersChanged,
    int worstTakeover,
    int racks,
    int sites,
    int bestRackSpreadBefore,
    int bestRackSpreadAfter,
    @Nullable Survives survivesBefore,
    @Nullable Survives survivesAfter,
    @Nullable List<SurvivalLoss> survivesLess,
    @Nullable List<Figures.Lowering> lowerings,
    @Nullable Balance byteBalance,
    @Nullable Long bytesAcrossRacks,
    @Nullable Long bytesAcrossSites,
    @Nullable Long busiestBrokerBytes,
    @Nullable Long rollbackBytesToCopy,
    @Nullable Long rollbackBusiestBrokerBytes,
    @Nullable FullestDisk fullestDisk) {

  /**
   * The broker whose disks get fullest during the change, with all its volumes taken together. The
   * peak is when every new replica has been copied and no dropped replica has been deleted yet.
   */
  public record FullestDisk(int broker, int volumes, long percentBefore, long percentAtPeak) {
    static @Nullable FullestDisk of(Figures figures) {
      return figures.brokers().stream()
          .filter(b -> b.broker().disk() != null)
          .map(
              b -> {
                Disk disk = requireNonNull(b.broker().disk());
                return new FullestDisk(
                    b.broker().id(),
                    disk.eachVolume().size(),
                    Math.round(disk.percentWith(0)),
                    Math.round(disk.percentWith(b.bytesIn())));
              })
          .max(Comparator.comparingLong(FullestDisk::percentAtPeak))
          .orElse(null);
    }
  }

  /**
   * How many brokers, racks or sites can be lost at once while a partition stays online, and while
   * it still takes acks=all writes. The rack figures are null if no racks are known. The acks=all
   * figures are null if min ISR is unknown.
   */
  public record Survives(
      int brokers,
      @Nullable Integer brokersAcksAll,
      @Nullable Integer racks,
      @Nullable Integer racksAcksAll,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<Losses> sites) {
    /**
     * How many losses of one kind a partition survives. {@code of} names the kind, such as
     * "broker", "rack" or "site".
     */
    public record Losses(String of, int losses, @Nullable Integer lossesAcksAll) {}

    public static @Nullable Survives of(@Nullable Survival s, boolean racksKnown) {
      if (s == null) {
        return null;
      }
      List<Losses> all =
          IntStream.range(0, s.kinds())
              .mapToObj(
                  kind ->
                      new Losses(
                          s.nameOf(kind), s.losses(kind, false), known(s.losses(kind, true))))
              .toList();
      Losses brokers = all.get(Survival.BROKERS);
      Losses racks = all.get(Survival.RACKS);
      return new Survives(
          brokers.losses(),
          brokers.lossesAcksAll(),
          racksKnown ? racks.losses() : null,
          racksKnown ? racks.lossesAcksAll() : null,
          all.subList(Survival.RACKS + 1, all.size()));
    }

    /**
     * Lists the losses survived for brokers, then for racks if any are known, then for each level
     * of site.
     */
    public List<Losses> byKind() {
      List<Losses> all = new ArrayList<>(List.of(new Losses("broker", brokers, brokersAcksAll)));
      if (racks != null) {
        all.add(new Losses("rack", racks, racksAcksAll));
      }
      all.addAll(requireNonNullElse(sites, List.of()));
      return all;
    }

    private static @Nullable Integer known(int losses) {
      return losses == Survival.UNKNOWN ? null : losses;
    }
  }

  record Balance(String unit, double fullest, double lowerBound, double percentAboveBound) {
    static Balance of(ByteBalance b) {
      return new Balance(
          b.shareOfDisk() ? "share-of-disk" : "bytes",
          b.fullest(),
          b.lowerBound(),
          b.percentAboveBound());
    }
  }

  public record BrokerRow(
      int id,
      @Nullable String rack,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String site,
      boolean up,
      int replicasBefore,
      int replicasAfter,
      int replicasToDrop,
      @Nullable Integer preferredLeadersBefore,
      @Nullable Integer preferredLeadersAfter,
      @Nullable Integer preferredLeadersLost,
      @Nullable Integer replicasOfUnknownSize,
      @Nullable Long bytesBefore,
      @Nullable Long bytesAfter,
      @Nullable Long bytesToDrop) {}

  public record TopicRow(
      String name,
      int partitions,
      int changed,
      int minRfBefore,
      int maxRfBefore,
      int minRfAfter,
      int maxRfAfter,
      long replicasToCopy,
      long replicasToDrop,
      @Nullable Long bytesToCopy) {}

  public record StageRow(
      int number, int round, boolean canary, int partitions, @Nullable Long bytesToCopy) {}

  /** A broker that is being replaced, with the partitions whose replicas leave it. */
  public record ReplacedRow(int broker, List<PartitionId> partitions) {}

  public static List<ReplacedRow> replaced(Proposal proposal) {
    return proposal.replaced().entrySet().stream()
        .map(e -> new ReplacedRow(e.getKey(), e.getValue()))
        .toList();
  }

  public static FiguresJson of(Figures f) {
    boolean racks = f.racks().racks() > 0;
    return new FiguresJson(
        f.topics().size(),
        f.partitions(),
        f.minIsr().size(),
        f.copies(),
        f.drops(),
        sized(f, f.bytes()),
        f.preferredLeadersChanged(),
        f.worstTakeover(),
        f.racks().racks(),
        f.racks().sites(),
        f.racks().bestBefore(),
        f.racks().bestAfter(),
        Survives.of(f.before(), racks),
        Survives.of(f.after(), racks),
        f.losses(),
        f.lowerings(),
        f.byteBalance() == null ? null : Balance.of(f.byteBalance()),
        racks ? sized(f, f.bytesAcrossRacks()) : null,
        f.racks().sites() > 0 ? sized(f, f.bytesAcrossSites()) : null,
        sized(f, f.busiestBytes()),
        sized(f, f.rollback().bytes()),
        sized(f, f.rollback().busiestBytes()),
        FullestDisk.of(f));
  }

  public static List<BrokerRow> brokers(Figures f) {
    return f.brokers().stream()
        .map(
            b ->
                new BrokerRow(
                    b.broker().id(),
                    b.broker().rack(),
                    b.site(),
                    b.broker().up(),
                    b.replicasBefore(),
                    b.replicasAfter(),
                    b.dropped(),
                    b.leadersBefore(),
                    b.leadersAfter(),
                    b.leadersLost(),
                    b.unsized(),
                    sized(f, b.bytesBefore()),
                    sized(f, b.bytesAfter()),
                    sized(f, b.bytesDropped())))
        .toList();
  }

  public static List<TopicRow> topicRows(Figures f) {
    return f.topics().stream()
        .map(
            t ->
                new TopicRow(
                    t.name(),
                    t.partitions(),
                    t.changed(),
                    t.from().low(),
                    t.from().high(),
                    t.to().low(),
                    t.to().high(),
                    t.copies(),
                    t.drops(),
                    sized(f, t.bytes())))
        .toList();
  }

  public static List<StageRow> stages(Proposal proposal) {
    Figures f = proposal.figures();
    List<StageRow> rows = new ArrayList<>();
    for (Stage s : proposal.plan().stages()) {
      Long size = sized(f, f.stageBytes().get(s.number() - 1));
      rows.add(new StageRow(s.number(), s.round(), s.isCanary(), s.moves().size(), size));
    }
    return rows;
  }

  private static @Nullable Long sized(Figures figures, long size) {
    return figures.sizesKnown() ? size : null;
  }
}
