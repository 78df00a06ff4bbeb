/** Writing JSON. With the packages under it, the only user of Jackson, apart from annotations. */
@NullMarked
package kafkarf.format;

import org.jspecify.annotations.NullMarked;
