/**
 * Reads text that kafka-rf did not write: the output of Kafka's tools and of kcat, policies,
 * spreadsheets and pasted text.
 */
@NullMarked
package kafkarf.format.input;

import org.jspecify.annotations.NullMarked;
