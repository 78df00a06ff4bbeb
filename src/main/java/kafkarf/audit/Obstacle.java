package kafkarf.audit;

import java.util.Comparator;
import java.util.List;
import kafkarf.message.Notice;

/** Why a command must not be given for a topic, and which part of the command is to blame. */
record Obstacle(Notice why, Blame blame) {
  enum Blame {
    /** Its replica lists cannot change at all. */
    ANY_MOVE,
    /** Some of the changes to its lists might do, but not all together. */
    SOME_MOVES,
    MIN_ISR
  }

  /**
   * The wishes of the topic to give up: as few as may be enough, and at least one if it has any.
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
