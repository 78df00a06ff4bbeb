package kafkarf.plan.placement;

import java.util.Arrays;

/**
 * Makes the brokers' counts of replicas, or of leaderships, as even as they can be, for the fewest
 * copies or changed leaders.
 *
 * <p>This is a minimum-cost flow: load travels from broker to broker only along the cheapest chains
 * of steps, so at every moment nothing gives the same counts for less. The work is over when no
 * chain leads to a broker that holds two fewer, and none of negative cost to a broker that holds
 * one fewer. The load has to start at its least cost.
 */
record CheapestChains(LoadLeveller leveller, Pricing pricing) {
  /** Works out which chains of moves are the cheapest, before each round of moves. */
  interface Pricing {
    /**
     * Lowers each broker's price to the cost of the cheapest chain to that broker, and leaves the
     * leveller with just the steps that lie on such chains.
     *
     * @param price 0 for the brokers where chains may start, and otherwise {@link #UNREACHED}
     * @param settled the brokers whose counts are final. Steps from them may be left out, since
     *     they lead only to other settled brokers
     */
    void reprice(int[] price, boolean[] settled);
  }

  static final int UNREACHED = Integer.MAX_VALUE / 2;

  /**
   * Moves replicas or leaderships between brokers to even out {@code load}, each broker's count of
   * them. Among equal brokers, the one with the lowest count in {@code other} is filled first.
   */
  void balance(int[] load, int[] other) {
    // The count of a settled broker is final. No chain leads from a settled broker to an unsettled
    // one.
    boolean[] settled = new boolean[load.length];
    int[] price = new int[load.length];
    for (boolean fromMany = true; ; ) {
      long sum = 0;
      int open = 0;
      int most = 0;
      for (int b = 0; b < load.length; b++) {
        if (!settled[b]) {
          sum += load[b];
          open++;
          most = Math.max(most, load[b]);
        }
      }
      if (most == 0) {
        return;
      }
      // Starting at every broker above the mean does most of the work in a few rounds.
      long least = fromMany ? (sum + open - 1) / open : most;
      Arrays.setAll(price, b -> !settled[b] && load[b] >= least ? 0 : UNREACHED);
      pricing.reprice(price, settled);
      fromMany = leveller.level(load, other) || (least == most && savesCost(load, price, most));
      if (!fromMany && least == most) {
        fromMany = true;
        for (int b = 0; b < load.length; b++) {
          settled[b] |= price[b] != UNREACHED;
        }
      }
    }
  }

  /**
   * Shifts load from brokers that hold {@code most} to brokers that hold one fewer, along chains of
   * negative cost. The counts stay as even as they were, and cost less. Returns whether anything
   * moved.
   */
  private boolean savesCost(int[] load, int[] price, int most) {
    int[] before = new int[load.length];
    Arrays.setAll(
        before,
        b -> load[b] == most && price[b] == 0 ? 2 : load[b] == most - 1 && price[b] < 0 ? 0 : 1);
    int[] after = before.clone();
    boolean changed = leveller.level(after, load);
    Arrays.setAll(load, b -> load[b] + after[b] - before[b]);
    return changed;
  }
}
