/**
 * The use cases: planning, auditing, changing a cluster, and status. Each takes a request and
 * ports, and returns data.
 */
@NullMarked
package kafkarf.app;

import org.jspecify.annotations.NullMarked;
