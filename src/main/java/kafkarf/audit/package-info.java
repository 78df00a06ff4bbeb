/** Pure: what a cluster survives, findings, what-ifs, and the review of a reassignment file. */
@NullMarked
package kafkarf.audit;

import org.jspecify.annotations.NullMarked;
