/**
 * Writes JSON, and names the files that kafka-rf writes. Only this package and the packages under
 * it use Jackson, apart from its annotations.
 */
@NullMarked
package kafkarf.format;

import org.jspecify.annotations.NullMarked;
