package kafkarf.format.input;

import kafkarf.message.InputException;

/**
 * A fault in a JSON file that kafka-reassign-partitions.sh does not reject. That tool drops part of
 * the file without a word, so we refuse it.
 */
final class ReadInPartException extends InputException {
  private static final long serialVersionUID = 1;

  ReadInPartException(InputException fault) {
    super(fault.problem(), fault.cure());
  }
}
