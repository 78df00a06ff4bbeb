/**
 * Pure: from a request and a cluster to the partitions to change, their stages, figures and
 * warnings.
 */
@NullMarked
package kafkarf.plan;

import org.jspecify.annotations.NullMarked;
