package kafkarf.format.input;

import kafkarf.message.InputException;

/**
 * A fault in a JSON file, such as a repeated key or a second document, that
 * kafka-reassign-partitions.sh does not reject. That tool silently ignores part of such a file, so
 * kafka-rf refuses it.
 */
final class ReadInPartException extends InputException {
  private static final long serialVersionUID = 1;

  ReadInPartException(InputException fault) {
    super(fault.problem(), fault.cure());
  }
}
