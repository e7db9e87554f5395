/**
 * The site file: TOML to a {@link symq.model.site.Site} ({@link symq.sitefile.SiteFile}) and back ({@link
 * symq.sitefile.SiteText}). No I/O. A file is taken whole or not at all, and no key is silently ignored.
 */
@NullMarked
package symq.sitefile;

import org.jspecify.annotations.NullMarked;
