/** The examples on a server, from end to end, through the real systems that each names. */
package pumphouse.cli.examples;
