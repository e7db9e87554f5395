/**
 * Each GPU as it is now: who holds it by the ledger, and what it does by its host's report. Every display of GPUs begins here, so
 * that they agree. It needs no index, and does no I/O of its own.
 */
@NullMarked
package symq.accounting.gpus;

import org.jspecify.annotations.NullMarked;
