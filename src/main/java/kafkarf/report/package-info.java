/**
 * Documents for people: the runbook, the stock procedure and the report. Their templates and the
 * shell script are resources. It reads and writes no other file.
 */
@NullMarked
package kafkarf.report;

import org.jspecify.annotations.NullMarked;
