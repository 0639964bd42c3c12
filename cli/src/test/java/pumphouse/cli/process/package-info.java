/** Tests of the server as a process of its own: killed, stopped, backed up, and driven by AWS's own tools. */
package pumphouse.cli.process;
