/**
 * What a host has to offer: its CPUs, memory, GPUs and cgroups, as the kernel and {@code nvidia-smi} tell of them, when
 * a change to them may take effect, and what the GPUs are doing. Nothing here starts a job or touches the spool.
 */
@NullMarked
package symq.handler.hardware;

import org.jspecify.annotations.NullMarked;
