/**
 * The entry point and the one error handler. With the packages under it, the only user of picocli.
 */
@NullMarked
package kafkarf.cli;

import org.jspecify.annotations.NullMarked;
