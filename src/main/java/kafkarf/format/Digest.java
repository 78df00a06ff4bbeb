package kafkarf.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.TreeMap;
import kafkarf.model.Assignment;

/** SHA-256, written as sha256sum prints it. */
public final class Digest {
  private Digest() {}

  public static MessageDigest start() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-256", e);
    }
  }

  public static String finish(MessageDigest digest) {
    return HexFormat.of().formatHex(digest.digest());
  }

  public static String of(byte[] bytes) {
    return HexFormat.of().formatHex(start().digest(bytes));
  }

  /** A digest of what a reassignment file asks for, whatever its order and layout. */
  public static String of(Assignment assignment) {
    return of(new TreeMap<>(assignment.targets()).toString().getBytes(UTF_8));
  }
}
