package kafkarf.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One numbered group of a plan's moves. Each stage has its own reassignment file.
 *
 * @param number the stage's place in the running order, from 1
 * @param round the stages of one round may run together, and start only when every stage of an
 *     earlier round is done. Round 0 is the canary, a small first stage that tries the change out.
 */
public record Stage(int number, int round, List<Move> moves) {
  public static final int CANARY_ROUND = 0;

  public Stage {
    moves = List.copyOf(moves);
    if (number < 1 || round < 0 || moves.isEmpty()) {
      throw new IllegalArgumentException("stage " + number + " is empty or misnumbered");
    }
  }

  /**
   * Merges the stages into one move for each partition, from its first replica list to its last,
   * sorted by partition.
   */
  public static List<Move> wholeMoves(List<Stage> stages) {
    List<Move> legs = new ArrayList<>();
    stages.forEach(stage -> legs.addAll(stage.moves));
    // The sort is stable, so a partition's legs stay in running order.
    legs.sort(Comparator.comparing(Move::id));
    List<Move> moves = new ArrayList<>(legs.size());
    for (int first = 0, last = 0; first < legs.size(); first = ++last) {
      Move leg = legs.get(first);
      while (last + 1 < legs.size() && legs.get(last + 1).id().equals(leg.id())) {
        last++;
      }
      moves.add(last == first ? leg : new Move(leg.id(), leg.from(), legs.get(last).to()));
    }
    return moves;
  }

  public boolean isCanary() {
    return round == CANARY_ROUND;
  }
}
