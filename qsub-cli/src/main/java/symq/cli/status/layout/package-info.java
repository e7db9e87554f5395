/** How listings are written, whatever they list: cells, dates, and sets of attributes as text, JSON, DSV or XML. No user's text reaches a terminal with its control characters. */
@NullMarked
package symq.cli.status.layout;

import org.jspecify.annotations.NullMarked;
