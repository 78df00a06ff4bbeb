/**
 * Reads, writes and locks what kafka-rf keeps on disk: plan folders, the state folder with the
 * records of runs, and output files. It writes them so that a crash leaves nothing half done.
 */
@NullMarked
package kafkarf.store;

import org.jspecify.annotations.NullMarked;
