package kafkarf.run;

/** Time, in milliseconds since 1970, so that processes can compare it. It never goes back. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        private long offset = Long.MIN_VALUE;

        /**
         * The steady clock may stand still while the machine sleeps, and then catches up with the
         * wall clock.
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
