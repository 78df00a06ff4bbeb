package kafkarf.cli.advice;

import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.plan.guard.Guard;
import org.jspecify.annotations.Nullable;

/**
 * A shell command that the operator is advised to run, as a list of words. It prints quoted, ready
 * to paste.
 */
public record CommandText(List<String> words) {
  public static CommandText of(String... words) {
    return new CommandText(List.of(words));
  }

  public CommandText with(List<String> more) {
    return new CommandText(Stream.concat(words.stream(), more.stream()).toList());
  }

  public CommandText with(String... more) {
    return with(List.of(more));
  }

  public CommandText withIf(boolean applies, String flag) {
    return applies ? with(flag) : this;
  }

  /** Adds a flag with its value, unless that is null. */
  public CommandText option(String flag, @Nullable Object value) {
    return value == null ? this : with(flag, value.toString());
  }

  /** Adds a flag with its value, unless that is the default. */
  public <T> CommandText unless(String flag, T value, T usual) {
    return option(flag, value.equals(usual) ? null : value);
  }

  /**
   * Adds a {@code --topic} flag for each name. A name that starts with a dash is joined by an
   * equals sign, so that it is not taken for a flag.
   */
  public CommandText topics(Collection<String> names) {
    Function<String, Stream<String>> flag =
        t -> t.startsWith("-") ? Stream.of("--topic=" + t) : Stream.of("--topic", t);
    return with(names.stream().flatMap(flag).toList());
  }

  /** Adds {@code --throttle} with this rate in bytes a second, unless the rate is null. */
  public CommandText throttle(@Nullable Long rate) {
    return option("--throttle", rate == null ? null : Words.rate(rate));
  }

  public CommandText brokers(String flag, Collection<Integer> ids) {
    return option(flag, ids.isEmpty() ? null : Words.ids(ids));
  }

  public CommandText allowing(Collection<Guard> guards) {
    return with(guards.stream().flatMap(guard -> Stream.of("--allow", guard.id())).toList());
  }

  /**
   * The command as one line, quoted for a shell. In a word like {@code --topic=name}, only the
   * value is ever quoted.
   */
  @Override
  public String toString() {
    StringJoiner line = new StringJoiner(" ");
    for (String word : words) {
      int value = word.matches("(?s)--[a-z-]+=.*") ? word.indexOf('=') + 1 : 0;
      line.add(word.substring(0, value) + Words.shell(word.substring(value)));
    }
    return line.toString();
  }
}
