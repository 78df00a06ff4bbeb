package kafkarf.model;

import java.util.Set;

/**
 * One case of a guard firing.
 *
 * @param subject the partition, topic or broker
 * @param detail the rest of a sentence that starts with the subject
 */
public record Violation(Guard guard, String subject, String detail) {
  public boolean liftedBy(Set<Guard> allowed) {
    return guard.liftable() && allowed.contains(guard);
  }

  public String sentence() {
    return subject + " " + detail;
  }
}
