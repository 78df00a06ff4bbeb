package kafkarf.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import kafkarf.rollout.state.Failure;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.junit.jupiter.api.Test;

class AdminCallsTest {
  private final AdminCalls calls =
      new AdminCalls(new Connection("kafka:9092", Map.of(), 1000), true);

  @Test
  void aFailedLoginDuringAWriteIsTriedAgainAndARefusedSettingIsNot() {
    assertThat(
            List.of(
                new SaslAuthenticationException("Too many connects"),
                new SslAuthenticationException("handshake")))
        .allMatch(error -> calls.failure(error).kind() == Failure.Kind.UNKNOWN);
    assertThat(calls.failure(new InvalidConfigurationException("no")).kind())
        .isEqualTo(Failure.Kind.DENIED);
  }
}
