/** The loop (observe, decide, save, act) and its ports: cluster, clock, record and control. */
@NullMarked
package kafkarf.run;

import org.jspecify.annotations.NullMarked;
