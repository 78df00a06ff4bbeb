/** The groups of options that commands share, and their conversion to requests. */
@NullMarked
package kafkarf.cli.options;

import org.jspecify.annotations.NullMarked;
