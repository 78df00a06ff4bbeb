/** A class for each command, which parses its options, calls a use case and renders the result. */
@NullMarked
package kafkarf.cli.command;

import org.jspecify.annotations.NullMarked;
