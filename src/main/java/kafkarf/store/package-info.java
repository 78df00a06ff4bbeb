/**
 * Plan folders on disk: finding, locking and writing them so that a crash leaves nothing half done.
 */
@NullMarked
package kafkarf.store;

import org.jspecify.annotations.NullMarked;
