package kafkarf.kafka;

import static java.util.Objects.requireNonNull;
import static kafkarf.message.Words.duration;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import kafkarf.rollout.state.Failure;
import kafkarf.run.ClusterException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.NoReassignmentInProgressException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the client's futures and puts its exceptions into words. Every wait has a deadline of
 * its own, because a future never completes if the client's thread has died.
 *
 * @param loggedIn whether a login has succeeded. A login that fails after that is taken for a
 *     temporary fault, as when a token endpoint is down or MSK limits new connections.
 */
record AdminCalls(Connection connection, boolean loggedIn) {
  private static final long GRACE_MILLIS = 500;

  /** The outcome of one call to Kafka: its value, or the error that came instead. */
  record Answer<T>(@Nullable T value, @Nullable Throwable error) {}

  long deadline(int timeoutMillis) {
    return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis + GRACE_MILLIS);
  }

  long deadline() {
    return deadline(connection.timeoutMillis());
  }

  /**
   * The timeout, in milliseconds, of a call that goes to every broker. It is short, so that a
   * broker which has died and is not fenced yet does not delay an observation for long.
   */
  int perBrokerTimeout() {
    return connection.timeoutMillis() / 3;
  }

  <T> Answer<T> answer(Future<T> future, long deadline) {
    try {
      return new Answer<>(
          future.get(Math.max(0, deadline - System.nanoTime()), TimeUnit.NANOSECONDS), null);
    } catch (ExecutionException e) {
      return new Answer<>(null, e.getCause());
    } catch (TimeoutException e) {
      return new Answer<>(null, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Answer<>(null, e);
    }
  }

  /**
   * Waits for a read and returns its result, or throws an error for the operator. {@code what}
   * continues the sentence "cannot ...".
   */
  <T> T read(KafkaFuture<T> future, String what) {
    Answer<T> answer = answer(future, deadline());
    if (answer.error() != null) {
      throw explain(answer.error(), what);
    }
    return requireNonNull(answer.value());
  }

  /** Waits for the answers to a write, and returns why each item that was not confirmed failed. */
  <K, T> Map<T, Failure> failures(Map<K, KafkaFuture<Void>> futures, Function<K, List<T>> items) {
    long deadline = deadline();
    Map<T, Failure> failures = new HashMap<>();
    futures.forEach(
        (key, future) -> {
          Throwable error = answer(future, deadline).error();
          if (error != null) {
            items.apply(key).forEach(item -> failures.put(item, failure(error)));
          }
        });
    return failures;
  }

  Failure failure(Throwable error) {
    boolean rejected =
        error instanceof InvalidReplicaAssignmentException
            || error instanceof InvalidReplicationFactorException
            || error instanceof NoReassignmentInProgressException
            || error instanceof UnknownTopicOrPartitionException;
    boolean denied =
        error instanceof AuthorizationException
            || error instanceof PolicyViolationException
            || error instanceof UnsupportedVersionException
            // A failed login is one of these too, and may well pass.
            || (error instanceof InvalidConfigurationException
                && !(error instanceof AuthenticationException))
            || error instanceof InvalidRequestException;
    Failure.Kind otherwise = denied ? Failure.Kind.DENIED : Failure.Kind.UNKNOWN;
    return new Failure(
        rejected ? Failure.Kind.REJECTED : otherwise,
        error instanceof AuthorizationException ? "this user is not authorized." : messageOf(error),
        error instanceof AuthorizationException);
  }

  /**
   * Adds a cure to a refused reassignment, if the refusal is one that Redpanda or MSK Express is
   * known for.
   */
  Failure withVendorsCure(Failure failure) {
    String cure = "";
    if (failure.message().contains("does not match the topic replication factor")) {
      cure =
          " Redpanda changes the factor only by: rpk topic alter-config TOPIC --set"
              + " replication.factor=N";
    } else if (failure.message().toLowerCase(Locale.ROOT).contains("rebalancing")
        || (failure.kind() == Failure.Kind.DENIED
            && connection.bootstrap().contains(".amazonaws.com"))) {
      cure = " On MSK Express, pause intelligent rebalancing first.";
    }
    return cure.isEmpty()
        ? failure
        : new Failure(Failure.Kind.DENIED, failure.message() + cure, failure.lacksAcl());
  }

  static boolean isTimeout(@Nullable Throwable error) {
    return error instanceof TimeoutException
        || error instanceof org.apache.kafka.common.errors.TimeoutException;
  }

  ClusterException explain(Throwable error, String what) {
    String address = connection.bootstrap();
    if (error instanceof SslAuthenticationException && !loggedIn) {
      String reason = messageOf(rootOf(error));
      boolean untrusted =
          reason.contains("certification path")
              || reason.contains("trust anchors")
              || reason.contains("signature check");
      return ClusterException.lasting(
          untrusted
              ? "the certificate of " + address + " is not trusted."
              : "the TLS handshake with " + address + " failed: " + reason,
          "Check ssl.truststore.location, and that the address is a name in the broker's"
              + " certificate.");
    }
    if (error instanceof AuthenticationException) {
      return new ClusterException(
          "authentication with " + address + " failed: " + messageOf(error),
          "Check the user name, the password and sasl.mechanism in --command-config.",
          loggedIn);
    }
    if (error instanceof AuthorizationException) {
      return ClusterException.lasting(
          "this user is not authorized to " + what + ".",
          "Grant it Describe on the "
              + (error instanceof TopicAuthorizationException ? "topic" : "cluster")
              + ". docs/security.md lists the ACLs.");
    }
    if (error instanceof UnsupportedVersionException) {
      return ClusterException.lasting(
          "the brokers at %s are too old to %s: Kafka has a reassignment API from 2.4 on."
              .formatted(address, what),
          "Plan from describe output, and give each file in stages/ to that release's own"
              + " kafka-reassign-partitions.sh, with --zookeeper.");
    }
    if (isTimeout(error)) {
      return new ClusterException(
          "cannot %s: %s did not answer within %s."
              .formatted(what, address, duration(connection.timeoutMillis() / 1000)),
          "Check that the brokers and the controller are up, and that their advertised addresses"
              + " can be reached from here. --timeout allows more time.",
          true);
    }
    return new ClusterException(
        "cannot " + what + " at " + address + ": " + messageOf(error),
        "Run it again, with --verbose to see the client's log.",
        error instanceof RetriableException || failure(error).kind() == Failure.Kind.UNKNOWN);
  }

  static Throwable rootOf(Throwable error) {
    return error.getCause() == null ? error : rootOf(error.getCause());
  }

  String messageOf(Throwable error) {
    String message =
        connection
            .redact(
                Objects.requireNonNullElse(error.getMessage(), error.getClass().getSimpleName()))
            .strip();
    return message.endsWith(".") ? message : message + ".";
  }
}
