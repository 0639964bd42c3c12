/** Joins: of a stream to a finite table, and of two streams whose rows are visible for a time. */
package pumphouse.engine.join;
