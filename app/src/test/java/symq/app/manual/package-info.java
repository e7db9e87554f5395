/** Reads the README and the manual, so that tests can hold them to the product. Nothing here runs a command. */
package symq.app.manual;
