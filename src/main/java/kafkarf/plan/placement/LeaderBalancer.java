package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.BitSet;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;
import kafkarf.model.ClusterState;

/**
 * Makes preferred leaderships as even as the lists allow, with the fewest partitions changed.
 *
 * <p>This is a minimum-cost flow. Leaderships travel only along the cheapest chains of {@link
 * LeaderChoices handovers}, so at every moment no other choice gives the same counts with fewer
 * changes. It is over when no chain leads to a broker that leads two fewer, and none of negative
 * cost to a broker that leads one fewer.
 */
final class LeaderBalancer extends LoadLeveller {
  private static final int UNREACHED = Integer.MAX_VALUE / 2;

  private final LeaderChoices choices;
  private final int[] led;

  /** The cost of the cheapest chain to each broker, from those that the last pricing started at. */
  private final int[] price;

  /** Brokers whose count is final. No chain leads from them to the others. */
  private final boolean[] settled;

  /** The load that is being levelled, where that is not {@link #led}. */
  private final int[] surplus;

  private long handovers;

  LeaderBalancer(ReplicaSlots slots, ClusterState cluster, LeaderChoices choices) {
    super(slots.brokers.size());
    this.choices = choices;
    led = cluster.preferredLeaderships();
    price = new int[led.length];
    settled = new boolean[led.length];
    surplus = new int[led.length];
    for (int p = 0; p < slots.partitions.length; p++) {
      led[slots.brokers.indexOf(slots.partitions[p].replicas().first())]--;
      led[choices.leaderOf(p)]++;
    }
  }

  void balance() {
    for (IntSummaryStatistics open = unsettled(); open.getCount() > 0; open = unsettled()) {
      int most = open.getMax();
      // Starting at every broker above the mean does most of the work in a few rounds.
      if (!evensOut((int) Math.ceil(open.getAverage())) && !evensOut(most) && !savesChanges(most)) {
        for (int b = 0; b < led.length; b++) {
          settled[b] |= price[b] != UNREACHED;
        }
      }
    }
    choices.putFirst();
  }

  private IntSummaryStatistics unsettled() {
    return IntStream.range(0, led.length)
        .filter(b -> !settled[b])
        .map(b -> led[b])
        .summaryStatistics();
  }

  /** Follows the cheapest chains from the brokers that lead this many or more. */
  private boolean evensOut(int least) {
    priceFrom(least);
    return levels(led);
  }

  /** Trades places between brokers that lead {@code most} and one fewer, where that costs less. */
  private boolean savesChanges(int most) {
    for (int b = 0; b < led.length; b++) {
      surplus[b] = led[b] == most && price[b] == 0 ? 2 : led[b] == most - 1 && price[b] < 0 ? 0 : 1;
    }
    return levels(surplus);
  }

  private boolean levels(int[] load) {
    long before = handovers;
    level(load);
    return handovers > before;
  }

  /** Bellman and Ford's shortest paths. The edges are then the handovers that lie on one. */
  private void priceFrom(int least) {
    BitSet cheaper = new BitSet();
    for (int b = 0; b < led.length; b++) {
      cheaper.set(b, !settled[b] && led[b] >= least);
      price[b] = cheaper.get(b) ? 0 : UNREACHED;
    }
    while (!cheaper.isEmpty()) {
      for (int from = cheaper.nextSetBit(0); from >= 0; from = cheaper.nextSetBit(from + 1)) {
        cheaper.clear(from);
        relax(from, cheaper);
      }
    }
    Arrays.fill(sources, 0);
    for (int b = 0; b < led.length; b++) {
      findEdges(b);
    }
  }

  private void relax(int from, BitSet cheaper) {
    for (int to = 0; choices.canGive(from) && to < led.length; to++) {
      for (int cost = LeaderChoices.LEAST_COST;
          cost <= LeaderChoices.MOST_COST && price[from] + cost < price[to];
          cost++) {
        if (!settled[to] && choices.find(from, to, cost) != LeaderChoices.NONE) {
          price[to] = price[from] + cost;
          cheaper.set(to);
        }
      }
    }
  }

  private void findEdges(int from) {
    clearRow(from);
    if (price[from] != UNREACHED && choices.canGive(from)) {
      BrokerBits.set(sources, 0, from);
      for (int to = 0; to < led.length; to++) {
        if (choices.find(from, to, price[to] - price[from]) != LeaderChoices.NONE) {
          BrokerBits.set(edges, from * words, to);
        }
      }
    }
  }

  @Override
  int find(int from, int to) {
    int handover = choices.find(from, to, price[to] - price[from]);
    if (handover == LeaderChoices.NONE) {
      findEdges(from);
      return NO_STEP;
    }
    return handover;
  }

  /** The edges that a handover opens wait for the next pricing. */
  @Override
  void take(int handover, int from, int to) {
    choices.take(handover);
    led[from]--;
    led[to]++;
    surplus[from]--;
    surplus[to]++;
    handovers++;
  }
}
