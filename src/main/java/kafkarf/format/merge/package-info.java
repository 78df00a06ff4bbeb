/** Makes one cluster of several text inputs, and says where they disagree. */
@NullMarked
package kafkarf.format.merge;

import org.jspecify.annotations.NullMarked;
