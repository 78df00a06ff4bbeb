/**
 * A reader or writer for each outside format. It uses only {@code model}, and is the only user of
 * Jackson.
 */
@NullMarked
package kafkarf.format;

import org.jspecify.annotations.NullMarked;
