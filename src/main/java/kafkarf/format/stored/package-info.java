/**
 * Reads and writes the content of kafka-rf's own files, such as plan.json and run.json. Each file
 * format has records of its own, apart from the model, so that files of earlier releases stay
 * readable.
 */
@NullMarked
package kafkarf.format.stored;

import org.jspecify.annotations.NullMarked;
