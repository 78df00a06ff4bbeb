package kafkarf.model;

import java.util.List;

/**
 * A group of moves with a file of its own.
 *
 * @param number its place in the running order, from 1
 * @param round a stage starts only when every stage of an earlier round is done. The canary is
 *     round 0.
 */
public record Stage(int number, int round, List<Move> moves) {
  public static final int CANARY_ROUND = 0;

  public Stage {
    moves = List.copyOf(moves);
    if (number < 1 || round < 0 || moves.isEmpty()) {
      throw new IllegalArgumentException("stage " + number + " is empty or misnumbered");
    }
  }

  public boolean isCanary() {
    return round == CANARY_ROUND;
  }
}
