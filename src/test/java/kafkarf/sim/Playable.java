package kafkarf.sim;

import java.util.List;

/** One seed of a simulation. */
interface Playable {
  /** Throws if a promise is broken. */
  void run();

  List<String> transcript();
}
