package kafkarf.plan.placement;

import java.util.Arrays;
import java.util.BitSet;
import kafkarf.model.ClusterState;

/**
 * Makes preferred leaderships as even as the lists allow, with the fewest partitions changed, by
 * the {@link CheapestChains} of {@link LeaderChoices handovers}.
 */
final class LeaderBalancer extends LoadLeveller {

  private final LeaderChoices choices;
  private final int[] led;

  /** The cost of the cheapest chain to each broker, from those that the last pricing started at. */
  private int[] price = new int[0];

  LeaderBalancer(ReplicaSlots slots, ClusterState cluster, LeaderChoices choices) {
    super(slots.brokers.size());
    this.choices = choices;
    led = cluster.preferredLeaderships();
    for (int p = 0; p < slots.partitions.length; p++) {
      led[slots.brokers.indexOf(slots.partitions[p].replicas().first())]--;
      led[choices.leaderOf(p)]++;
    }
  }

  void balance() {
    new CheapestChains(this, this::reprice).balance(led, led);
    choices.putFirst();
  }

  /** Bellman and Ford's shortest paths. The edges are then the handovers that lie on one. */
  private void reprice(int[] prices) {
    price = prices;
    BitSet cheaper = new BitSet();
    for (int b = 0; b < led.length; b++) {
      cheaper.set(b, price[b] == 0);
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
        if (choices.find(from, to, cost) != LeaderChoices.NONE) {
          price[to] = price[from] + cost;
          cheaper.set(to);
        }
      }
    }
  }

  private void findEdges(int from) {
    clearRow(from);
    if (price[from] != CheapestChains.UNREACHED && choices.canGive(from)) {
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
  }
}
