/** Tables and views as the engine sees them: their changes, and their final rows. The store keeps them for everyone else. */
package pumphouse.engine.table;
