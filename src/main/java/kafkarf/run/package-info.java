/**
 * The loop of a run (observe, decide, save, act), and the interfaces through which it reaches the
 * cluster, the clock, the saved records and other processes.
 */
@NullMarked
package kafkarf.run;

import org.jspecify.annotations.NullMarked;
