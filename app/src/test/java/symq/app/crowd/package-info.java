/**
 * Up to a thousand hosts in one process: real managers and handlers on a real directory, with jobs that are only pretended.
 * It counts what they ask of the filesystem. Nothing misbehaves here; for that there is the simulation.
 */
package symq.app.crowd;
