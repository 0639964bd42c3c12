/**
 * From the text of a value to its place in a column, whatever the format.
 *
 * <p>{@link Coercion} holds the rules. {@link FieldBuilder} takes the commonest spellings straight from bytes, with
 * the same results, and leaves the rest to it.
 */
package pumphouse.formats.value;
