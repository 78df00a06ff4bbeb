package kafkarf.run;

/** Time, in milliseconds from an arbitrary start. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long now() {
          return System.nanoTime() / 1_000_000;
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
