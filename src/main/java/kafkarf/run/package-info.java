/**
 * The loop (look, decide, save, act) and the ports that it works through: cluster, store and clock.
 * It uses {@code rollout} and {@code model}.
 */
@NullMarked
package kafkarf.run;

import org.jspecify.annotations.NullMarked;
