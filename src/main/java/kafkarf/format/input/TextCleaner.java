package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Removes what terminals, editors and Windows add to saved text: colour codes, carriage returns,
 * non-breaking spaces and invisible characters.
 */
final class TextCleaner {
  private static final byte ESCAPE = 0x1b;
  private static final byte BELL = 0x07;

  private TextCleaner() {}

  static boolean hasUtf8Mark(byte[] raw) {
    return raw.length >= 3 && codePoint(raw, 0, 3) == 0xFEFF;
  }

  /**
   * Cleans the text in place: ends lines with a line feed, turns unusual spaces into plain ones,
   * and drops terminal escapes and invisible characters. Returns the new length, or -1 for binary
   * data.
   */
  static int clean(byte[] text) {
    int at = 0;
    while (at < text.length && (text[at] >= ' ' || text[at] == '\n' || text[at] == '\t')) {
      at++;
    }
    int out = at;
    while (at < text.length) {
      byte b = text[at];
      if (b == 0) {
        return -1;
      } else if (b == ESCAPE) {
        at = afterEscape(text, at);
      } else if (b == '\r') {
        while (at < text.length && text[at] == '\r') {
          at++;
        }
        if (out > 0 && text[out - 1] != '\n' && (at == text.length || text[at] != '\n')) {
          text[out++] = '\n';
        }
      } else if (b < 0) {
        int size = sequenceLength(text, at);
        int c = size == 1 ? b & 0xFF : codePoint(text, at, size);
        if (Character.isSpaceChar(c)) {
          text[out++] = ' ';
        } else if (size == 1 || Character.getType(c) != Character.FORMAT) {
          System.arraycopy(text, at, text, out, size);
          out += size;
        }
        at += size;
      } else {
        at++;
        if (b != BELL && b != 0x1a) {
          text[out++] = b == '\f' ? (byte) ' ' : b;
        }
      }
    }
    return out;
  }

  /**
   * Returns the length of the UTF-8 sequence at an offset, or 1 if the bytes there are not UTF-8,
   * as in a legacy code page.
   */
  private static int sequenceLength(byte[] text, int at) {
    int size = Integer.numberOfLeadingZeros(~(text[at] << 24));
    if (size < 2 || size > 4 || at + size > text.length) {
      return 1;
    }
    for (int i = 1; i < size; i++) {
      if ((text[at + i] & 0xC0) != 0x80) {
        return 1;
      }
    }
    return size;
  }

  private static int codePoint(byte[] text, int at, int size) {
    return new String(text, at, size, UTF_8).codePointAt(0);
  }

  /**
   * Returns the offset after a terminal escape sequence: a colour or cursor code, or a window
   * title. It never goes past the end of the line.
   */
  private static int afterEscape(byte[] text, int start) {
    int at = start + 1;
    if (at < text.length && text[at] == ']') {
      while (at < text.length && text[at] != BELL && text[at] != ESCAPE && text[at] != '\n') {
        at++;
      }
      return at;
    }
    int lastParameter = 0x2f;
    if (at < text.length && text[at] == '[') {
      at++;
      lastParameter = 0x3f;
    }
    while (at < text.length && text[at] >= 0x20 && text[at] <= lastParameter) {
      at++;
    }
    return at < text.length && text[at] > lastParameter ? at + 1 : at;
  }
}
