package kafkarf.audit;

import java.util.Comparator;
import java.util.List;
import kafkarf.message.Notice;

/** Why a command must not be given for a topic, and which part of the command is to blame. */
record Obstacle(Notice why, Blame blame) {
  enum Blame {
    /** No change to the topic's replica lists can work, so all such changes have to be given up. */
    ANY_MOVE,
    /** Some of the changes to the topic's replica lists might work, but not all together. */
    SOME_MOVES,
    /** The change of the topic's min ISR is to blame. */
    MIN_ISR
  }

  /**
   * Chooses which of the changes wanted for a topic to give up, to get past this obstacle: as few
   * as may be enough, and at least one if there are any.
   */
  List<Wish> toGiveUp(List<Wish> wishes) {
    List<Wish> suspects =
        wishes.stream()
            .filter(
                wish ->
                    wish.kind() == Wish.Kind.POLICY
                        || (wish.kind() == Wish.Kind.MIN_ISR) == (blame == Blame.MIN_ISR))
            .sorted(
                Comparator.comparing(Wish::kind)
                    .thenComparing(Wish::value, Comparator.reverseOrder()))
            .toList();
    if (suspects.isEmpty()) {
      return wishes;
    }
    return blame == Blame.ANY_MOVE ? suspects : suspects.subList(0, 1);
  }
}
