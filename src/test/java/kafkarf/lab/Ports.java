package kafkarf.lab;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A block of ports that no other cluster takes, in any process, even while nothing listens on them:
 * its first port stays bound as a claim. All are below the ephemeral range, so that no outgoing
 * connection takes that of a stopped broker.
 */
record Ports(ServerSocket claim) implements AutoCloseable {
  private static final int LOWEST = 15_000;
  private static final int BLOCKS = 340;
  private static final int SIZE = 50;

  static Ports reserve(Random random) {
    return random
        .ints(BLOCKS, 0, BLOCKS)
        .mapToObj(block -> tryBlock(LOWEST + block * SIZE))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow();
  }

  private static Ports tryBlock(int first) {
    try {
      Ports ports = new Ports(listen(first));
      if (IntStream.range(first + 1, first + SIZE).allMatch(Ports::isFree)) {
        return ports;
      }
      ports.close();
      return null;
    } catch (IOException claimed) {
      return null;
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = listen(port)) {
      return true;
    } catch (IOException taken) {
      return false;
    }
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }

  int get(int index) {
    return claim.getLocalPort() + 1 + Objects.checkIndex(index, SIZE - 1);
  }

  @Override
  public void close() {
    TestFiles.unchecked(
        () -> {
          claim.close();
          return null;
        });
  }
}
