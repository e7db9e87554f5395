/**
 * Reads the files that describe parallel work: run files, resource pragmas and component applications. Pure: bytes in,
 * records or a {@link symq.runfile.SourceException} out. It knows no site, so whether the work can run is not its to say.
 */
package symq.runfile;
