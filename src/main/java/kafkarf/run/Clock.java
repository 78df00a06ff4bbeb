package kafkarf.run;

/** Time, in milliseconds since 1970, so that processes can compare it. It never goes back. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        private final long start = System.currentTimeMillis() - System.nanoTime() / 1_000_000;

        @Override
        public long now() {
          return start + System.nanoTime() / 1_000_000;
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
