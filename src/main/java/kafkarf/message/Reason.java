package kafkarf.message;

import org.jspecify.annotations.Nullable;

/**
 * Something to tell the operator, as data: a record, or an enum constant. Its sentence is in {@code
 * reasons.properties}, under the name of its type, and only {@code cli.view} reads that.
 */
public interface Reason {
  /** A sentence that a reader or an adapter has worded itself. It names none of our flags. */
  record Text(String text) implements Reason {}

  /** One reason after another. */
  record Both(Reason first, Reason second) implements Reason {}

  /** What to do about a problem. */
  record CureFor(Object problem) implements Reason {}

  default Reason and(@Nullable Reason next) {
    return next == null ? this : new Both(this, next);
  }
}
