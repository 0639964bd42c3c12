/** The sink {@code file}: objects as files below a folder. */
package pumphouse.connectors.file;
