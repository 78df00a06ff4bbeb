package kafkarf.run;

/**
 * Tells the time and sleeps. Time is in milliseconds since 1970, so that processes can compare it,
 * and never goes back.
 */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        private long offset = Long.MIN_VALUE;

        /**
         * Returns the monotonic clock's time, shifted to match the wall clock. The shift only
         * grows: the result catches up after the machine has slept, and ignores a wall clock that
         * is set back.
         */
        @Override
        public synchronized long now() {
          long steady = System.nanoTime() / 1_000_000;
          offset = Math.max(offset, System.currentTimeMillis() - steady);
          return offset + steady;
        }

        @Override
        public void sleep(long millis) {
          try {
            Thread.sleep(millis);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted", e);
          }
        }
      };

  long now();

  void sleep(long millis);
}
