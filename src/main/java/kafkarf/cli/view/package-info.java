/** Everything that is printed, as text or JSON. */
@NullMarked
package kafkarf.cli.view;

import org.jspecify.annotations.NullMarked;
