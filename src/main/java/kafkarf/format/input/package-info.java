/** Readers of other people's text: Kafka's tools, kcat, spreadsheets and pastes. */
@NullMarked
package kafkarf.format.input;

import org.jspecify.annotations.NullMarked;
