/**
 * Decides, look by look, who uses a host's GPUs: what each attempt has used, which has stayed over its share, and which cards
 * are busy with processes that no job owns. Nothing here reads a file or a clock.
 *
 * <p>In doubt a card is kept from new jobs, and a job is left to run.
 */
@NullMarked
package symq.handler.gpus;

import org.jspecify.annotations.NullMarked;
