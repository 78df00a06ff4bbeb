package kafkarf.lab;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * A test that {@code mvn verify} leaves out: it is long, or needs a program other than Java. {@code
 * -Pslow} runs it.
 */
@Tag("slow")
@Retention(RetentionPolicy.RUNTIME)
public @interface Slow {}
