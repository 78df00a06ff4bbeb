/**
 * Turns a request and a cluster into a plan: the partitions to change, their stages, figures and
 * warnings. This package does no I/O.
 */
@NullMarked
package kafkarf.plan;

import org.jspecify.annotations.NullMarked;
