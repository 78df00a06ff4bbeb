/**
 * The commands, their options and what they print. It may use every other package, and is the only
 * user of picocli.
 */
@NullMarked
package kafkarf.cli;

import org.jspecify.annotations.NullMarked;
