package pumphouse.sql.text;

/** A piece of the user's text, such as an option's value, with the place to blame if it proves wrong. */
public record Located(String value, Span span) {}
