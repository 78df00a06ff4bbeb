package kafkarf.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import kafkarf.model.Assignment;

/**
 * A file's digest: its CRC-32C followed by its CRC-32, 64 bits in all. It is there to notice edits
 * and damage, not forgery, and SHA-256 would take a quarter of the time of a large plan.
 */
public final class Digest implements Checksum {
  private final Checksum high = new CRC32C();
  private final Checksum low = new CRC32();

  public static String ofFile(byte[] content) {
    Digest digest = new Digest();
    digest.update(content);
    return digest.toString();
  }

  /** For identities, which are short. */
  static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-256", e);
    }
  }

  /** Identifies what a reassignment file asks for, whatever its order and layout. */
  public static String of(Assignment assignment) {
    return sha256(new TreeMap<>(assignment.targets()).toString());
  }

  @Override
  public void update(int value) {
    high.update(value);
    low.update(value);
  }

  @Override
  public void update(byte[] values, int offset, int length) {
    high.update(values, offset, length);
    low.update(values, offset, length);
  }

  @Override
  public long getValue() {
    return high.getValue() << 32 | low.getValue();
  }

  @Override
  public void reset() {
    high.reset();
    low.reset();
  }

  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(getValue());
  }
}
