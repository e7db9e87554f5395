/** Works out the chunks that typed options ask for, for a new job or over an old one's. Pure. It knows only the
 * limits that hold on every site; whether this site can give what is asked is for admission to say. */
@NullMarked
package symq.cli.resource;

import org.jspecify.annotations.NullMarked;
