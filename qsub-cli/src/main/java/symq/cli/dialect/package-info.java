/**
 * Grid Engine's and Slurm's options, turned into the PBS options that mean the same. Pure.
 *
 * <p>Each setting that comes out keeps the source of the one that went in, so a later refusal names the user's own
 * line. A system's defaults become settings too, ahead of the user's. An option is translated, or listed in
 * {@code docs/dialects.md} as having no effect, or refused by name.
 */
@NullMarked
package symq.cli.dialect;

import org.jspecify.annotations.NullMarked;
