package kafkarf.kafka;

import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;

/** Forbids throttling the topic "guarded". The controller loads it. */
public final class NoThrottlesPolicy implements AlterConfigPolicy {
  @Override
  public void validate(RequestMetadata request) {
    if (request.resource().name().equals("guarded")
        && request.configs().keySet().stream().anyMatch(key -> key.contains("throttled"))) {
      throw new PolicyViolationException("ask the platform team");
    }
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
