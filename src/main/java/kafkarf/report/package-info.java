/**
 * Builds the documents for people: the runbook, the procedure for running a plan with Kafka's own
 * scripts, and the report. Their templates and the shell script are resources. This package reads
 * and writes no other file.
 */
@NullMarked
package kafkarf.report;

import org.jspecify.annotations.NullMarked;
