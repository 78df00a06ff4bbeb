package kafkarf.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class PortsTest {
  @Test
  void twoClustersThatDrawAlikeGetOtherPortsThoughNeitherHasStarted() {
    try (Ports first = Ports.reserve(new Random(1));
        Ports second = Ports.reserve(new Random(1))) {
      assertThat(second.get(0)).isNotEqualTo(first.get(0));
    }
  }
}
