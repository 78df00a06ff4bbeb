package kafkarf.lab;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** A test of random cases. Every build plays a few seeds, and {@code -Pslow} plays many. */
@Tag("seeded")
@Retention(RetentionPolicy.RUNTIME)
public @interface Seeded {
  boolean MANY = Boolean.getBoolean("many.seeds");

  /** What to divide a number of seeds by. */
  int FEWER = MANY ? 1 : 4;
}
