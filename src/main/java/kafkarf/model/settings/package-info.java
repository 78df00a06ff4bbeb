/** The Kafka settings that this tool reads or changes, and what they mean. It uses nothing else. */
@NullMarked
package kafkarf.model.settings;

import org.jspecify.annotations.NullMarked;
