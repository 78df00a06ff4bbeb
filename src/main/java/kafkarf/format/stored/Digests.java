package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * Computes the hashes and checksums that stored files contain. The "V1" digest is a pair of CRCs,
 * with which plan.json detects changed files. A new format should use {@link #sha256} for
 * everything.
 */
public final class Digests {
  /** A regular expression for a result of {@link #sha256}, such as the id of a plan. */
  public static final String SHA_256 = "[0-9a-f]{64}";

  private Digests() {}

  /** Produces a file's bytes. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  public static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-256", e);
    }
  }

  /**
   * Writes content to a stream, and returns its digest as plan.json has it: the CRC-32C and then
   * the CRC-32, in hex.
   */
  public static String writeV1(Content content, OutputStream out) throws IOException {
    Checksum high = new CRC32C();
    Checksum low = new CRC32();
    content.writeTo(new CheckedOutputStream(new CheckedOutputStream(out, high), low));
    return HexFormat.of().toHexDigits(high.getValue() << 32 | low.getValue());
  }

  /**
   * Whether a file's bytes have this digest. They also match with CRLF line ends, because Git on
   * Windows may have checked the file out that way.
   */
  public static boolean matchesV1(byte[] file, @Nullable String digest) {
    return ofV1(file).equals(digest)
        || ofV1(new String(file, ISO_8859_1).replace("\r\n", "\n").getBytes(ISO_8859_1))
            .equals(digest);
  }

  /**
   * Returns the CRC-32 half of a digest from {@link #writeV1}. gzip computes the same checksum, so
   * a shell script can check it.
   */
  public static String crc32In(String digest) {
    return digest.substring(8);
  }

  public static String ofV1(byte[] file) {
    try {
      return writeV1(out -> out.write(file), OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
