package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import kafkarf.message.InputException;

/** Walks the lines of an input without copying them. */
final class Lines {
  /**
   * The longest line that is accepted, in bytes. It is generous because a topic's header can carry
   * two throttle lists of 32,767 characters each. The limit does not apply to JSON.
   */
  static final int MAX_LENGTH = 1 << 20;

  final Input input;
  int number;
  int start;
  int end = -1;

  Lines(Input input) {
    this.input = input;
  }

  /** Returns an independent cursor at the same line, for looking ahead. */
  Lines fork() {
    Lines fork = new Lines(input);
    fork.number = number;
    fork.start = start;
    fork.end = end;
    return fork;
  }

  boolean next() {
    byte[] text = input.text;
    int at = end + 1;
    if (at >= input.length) {
      return false;
    }
    start = at;
    while (at < input.length && text[at] != '\n') {
      at++;
    }
    end = at;
    number++;
    return true;
  }

  boolean tooLong() {
    return end - start > MAX_LENGTH;
  }

  void requireShort() {
    if (tooLong()) {
      throw error(
          "the line is longer than the limit of 1 MiB.",
          "Check that this is the right file, and that its line breaks were kept.");
    }
  }

  /** Whether the input stops on this line without a line break. */
  boolean unterminated() {
    return end == input.length;
  }

  String text() {
    requireShort();
    String line = new String(input.text, start, end - start, UTF_8);
    return line.indexOf('\uFFFD') < 0
        ? line
        : new String(input.text, start, end - start, ISO_8859_1);
  }

  InputException error(String problem, String cure) {
    return input.error(number, problem, cure);
  }
}
