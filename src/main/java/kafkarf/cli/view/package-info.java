/**
 * Everything that is printed, as text or JSON: the wording of reasons, and the advised commands.
 */
@NullMarked
package kafkarf.cli.view;

import org.jspecify.annotations.NullMarked;
