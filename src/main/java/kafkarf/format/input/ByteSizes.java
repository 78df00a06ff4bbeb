package kafkarf.format.input;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses byte sizes as people type them: 50MB, 50mb, 2 GiB, 1000000. 50Mb is not accepted, because
 * it would mean bits.
 */
public final class ByteSizes {
  private static final Pattern SIZE =
      Pattern.compile(
          "(\\d{1,18}(?:\\.\\d{1,9})?)"
              + " ?(?:([kKmMgGtT])(i?))?(?:B|(?<=[kmgt]|[kmgt]i)b)?(?:/[sS])?");

  private ByteSizes() {}

  /** Returns the size in bytes, or null if the text is not a size above zero. */
  public static @Nullable Long parse(String text) {
    Matcher match = SIZE.matcher(text.strip());
    if (!match.matches()) {
      return null;
    }
    int power =
        match.group(2) == null ? 0 : "kmgt".indexOf(match.group(2).toLowerCase(Locale.ROOT)) + 1;
    BigInteger size =
        new BigDecimal(match.group(1))
            .multiply(BigDecimal.valueOf("i".equals(match.group(3)) ? 1024 : 1000).pow(power))
            .toBigInteger();
    return size.signum() > 0 && size.bitLength() < 62 ? size.longValue() : null;
  }
}
