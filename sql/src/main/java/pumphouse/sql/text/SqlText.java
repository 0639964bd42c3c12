package pumphouse.sql.text;

/**
 * One piece of an application's SQL.
 *
 * @param name what errors call it: usually a file's path
 */
public record SqlText(String name, String content) {}
