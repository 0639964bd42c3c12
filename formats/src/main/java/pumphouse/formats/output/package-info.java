/** Rows to bytes. {@link ValuePrinter} spells the values, and each writer arranges them. */
package pumphouse.formats.output;
