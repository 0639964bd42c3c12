package pumphouse.sql.redshift;

/**
 * Which names keep their case. All others are read in lower case.
 *
 * @param quotedNames whether those in double quotes do
 * @param attributes whether the attributes in a SUPER path do, quoted or not
 */
public record Folding(boolean quotedNames, boolean attributes) {}
